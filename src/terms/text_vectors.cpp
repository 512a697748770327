#include "terms/text_vectors.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "base/parallel.h"
#include "base/text.h"
#include "compute/svd.h"

namespace forelink {
namespace {

bool is_stop_word(const std::string& word) {
  static const auto kList = split(
      "about after all also among an and any are as at be because been before being between both but by can "
      "could do does during each either for from has have how however if in include includes including into "
      "is it "
      "its many may more most no nor not of often on only or other others over same several should since so "
      "some "
      "such than that the their them then there these they this those through to under upon used usually "
      "various "
      "very was were what when where whether which while who whose will with within without would",
      ' ');
  static const std::unordered_set<std::string> kWords(kList.begin(), kList.end());
  return word.size() < 2 || kWords.contains(word);
}

}  // namespace

SparseMatrix tf_idf(const Context& context, const std::vector<std::string>& texts) {
  using WordCounts = std::vector<std::pair<std::string, int>>;
  std::vector<WordCounts> counts(texts.size());
  parallel_blocks(context, texts.size(), 256, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (auto k = begin; k < end; ++k) {
      auto words = words_of(texts[k]);
      std::erase_if(words, is_stop_word);
      std::ranges::sort(words);
      for (auto& word : words) {
        if (counts[k].empty() || counts[k].back().first != word) counts[k].emplace_back(std::move(word), 0);
        ++counts[k].back().second;
      }
    }
  });

  std::unordered_map<std::string_view, std::size_t> text_counts;
  for (const auto& text : counts) {
    for (const auto& [word, count] : text) ++text_counts[word];
  }
  std::vector<std::string_view> dictionary;
  for (const auto& [word, count] : text_counts) {
    if (count >= 2) dictionary.push_back(word);
  }
  std::ranges::sort(dictionary);

  SparseMatrix matrix{{}, dictionary.size(), {}};
  for (const auto& text : counts) {
    for (const auto& [word, count] : text) {
      const std::size_t seen_in = text_counts[word];
      if (seen_in < 2) continue;
      const double rarity =
          1 + std::log(static_cast<double>(1 + texts.size()) / static_cast<double>(1 + seen_in));
      const auto column = std::ranges::lower_bound(dictionary, std::string_view(word)) - dictionary.begin();
      matrix.pattern.columns.push_back(static_cast<std::uint32_t>(column));
      matrix.values.push_back(static_cast<float>((1 + std::log(count)) * rarity));
    }
    matrix.pattern.end_row();
  }
  normalize_rows(matrix);
  return matrix;
}

Matrix text_vectors(const Context& context, const std::vector<std::string>& texts, std::size_t rank,
                    std::uint64_t seed) {
  return svd_directions(context, tf_idf(context, texts), rank, seed);
}

}  // namespace forelink
