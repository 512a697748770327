#include "terms/text_vectors.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/data_file.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/text.h"
#include "compute/dense.h"

namespace forelink {
namespace {

bool is_stop_word(const std::string& word) {
  static const auto kList = data_list("words/stop_words.txt");
  static const std::unordered_set<std::string> kWords(kList.begin(), kList.end());
  return word.size() < 2 || kWords.contains(word);
}

}  // namespace

WordCounts count_words(std::string_view text) {
  auto words = words_of(text);
  std::erase_if(words, is_stop_word);
  std::ranges::sort(words);
  WordCounts counts;
  for (auto& word : words) {
    if (counts.empty() || counts.back().first != word) counts.emplace_back(std::move(word), 0);
    ++counts.back().second;
  }
  return counts;
}

TfIdf tf_idf(const Context& context, std::span<const std::string> texts) {
  std::vector<WordCounts> counts(texts.size());
  parallel_blocks(context, texts.size(), 256, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (auto k = begin; k < end; ++k) counts[k] = count_words(texts[k]);
  });

  return tf_idf(counts);
}

TfIdf tf_idf(std::span<const WordCounts> counts) {
  std::unordered_map<std::string_view, std::size_t> text_counts;
  for (const auto& text : counts) {
    for (const auto& [word, count] : text) ++text_counts[word];
  }
  TfIdf result;
  for (const auto& [word, count] : text_counts) {
    if (count >= 2) result.words.emplace_back(word);
  }
  std::ranges::sort(result.words);
  std::unordered_map<std::string_view, std::uint32_t> columns;
  for (const auto& word : result.words) {
    columns.emplace(word, columns.size());
    result.rarities.push_back(rarity(text_counts[word], counts.size()));
  }
  SparseMatrix& matrix = result.matrix;
  matrix.columns = columns.size();
  for (const auto& text : counts) {
    for (const auto& [word, count] : text) {
      const auto found = columns.find(word);
      if (found == columns.end()) continue;
      matrix.pattern.columns.push_back(found->second);
      matrix.values.push_back(word_weight(static_cast<float>(count), result.rarities[found->second]));
    }
    matrix.pattern.end_row();
  }
  normalize_rows(matrix);
  return result;
}

void place_vector(std::span<const float> vector, std::span<float> row) {
  std::ranges::fill(row, 0);
  for (std::size_t k = 0; k < vector.size(); ++k)
    row[k % row.size()] += k < row.size() || derive_seed(0, k) % 2 == 0 ? vector[k] : -vector[k];
  normalize(row);
}

}  // namespace forelink
