#include "screen/stems.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/parallel.h"
#include "base/random.h"
#include "base/text.h"
#include "compute/svd.h"
#include "terms/text_vectors.h"

namespace forelink {
namespace {

std::string stem_of_word(const std::string& word) {
  constexpr std::size_t kStemLetters = 6;
  if (word.starts_with('[') || std::ranges::any_of(word, is_digit)) return word;
  std::size_t letters = 0;
  const auto end = std::ranges::find_if(word, [&](char c) {
    return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U && ++letters > kStemLetters;
  });
  return {word.begin(), end};
}

/// Each entry is a column in the upper half, and a spelling in the lower.
void add_counted_row(std::vector<std::uint64_t>& entries, Features& counts) {
  std::ranges::sort(entries);
  for (std::size_t k = 0; k < entries.size(); ++k) {
    if (k == 0 || entries[k] >> 32U != entries[k - 1] >> 32U) {
      counts.matrix.pattern.columns.push_back(static_cast<std::uint32_t>(entries[k] >> 32U));
      counts.matrix.values.push_back(0);
      counts.spellings.push_back(static_cast<std::uint32_t>(entries[k]));
    }
    ++counts.matrix.values.back();
  }
  counts.matrix.pattern.end_row();
  entries.clear();
}

/// Turns counts into TF-IDF, without the entries of rare columns. `renumbers` drops those columns too.
Features weigh_counts(const Features& counts, std::size_t least_papers, bool renumbers) {
  const SparsityPattern& pattern = counts.matrix.pattern;
  std::vector<std::uint32_t> papers(counts.matrix.columns);
  for (const auto column : pattern.columns) ++papers[column];
  Features features;
  SparseMatrix& matrix = features.matrix;
  std::vector<std::uint32_t> places(papers.size());
  std::vector<double> rarities(papers.size());
  for (std::size_t j = 0; j < papers.size(); ++j) {
    if (renumbers && papers[j] < least_papers) continue;
    places[j] = static_cast<std::uint32_t>(matrix.columns++);
    rarities[j] = rarity(papers[j], pattern.rows());
  }
  for (std::size_t i = 0; i < pattern.rows(); ++i, matrix.pattern.end_row()) {
    for (auto entry = pattern.starts[i]; entry < pattern.starts[i + 1]; ++entry) {
      const auto column = pattern.columns[entry];
      if (papers[column] < least_papers) continue;
      matrix.pattern.columns.push_back(places[column]);
      matrix.values.push_back(word_weight(counts.matrix.values[entry], rarities[column]));
      features.spellings.push_back(counts.spellings[entry]);
    }
  }
  normalize_rows(matrix);
  return features;
}

/// Numbers keys in the order in which they first come. A pile has millions of pairs, and open addressing
/// takes a fraction of the time that a node for each would.
class PairNumbers {
 public:
  explicit PairNumbers(std::size_t most) : slots_(most + (most / 4) + 1) {}

  std::uint32_t operator()(std::uint64_t key) {
    std::size_t slot = scramble(key) % slots_.size();
    while (slots_[slot] != 0 && keys_[slots_[slot] - 1] != key)
      slot = slot + 1 < slots_.size() ? slot + 1 : 0;
    if (slots_[slot] == 0) {
      keys_.push_back(key);
      slots_[slot] = static_cast<std::uint32_t>(keys_.size());
    }
    return slots_[slot] - 1;
  }
  [[nodiscard]] std::size_t size() const { return keys_.size(); }

 private:
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint64_t> keys_;
};

Features topic_features(const Context& context, const SparseMatrix& words) {
  constexpr std::size_t kTopics = 15;
  const Matrix topics = svd_directions(context, words, kTopics, 0);
  Features features;
  SparseMatrix& matrix = features.matrix;
  matrix.columns = topics.columns();
  for (std::size_t i = 0; i < topics.rows(); ++i, matrix.pattern.end_row()) {
    for (std::uint32_t j = 0; j < topics.columns(); ++j) {
      if (topics(i, j) == 0) continue;
      matrix.pattern.columns.push_back(j);
      matrix.values.push_back(topics(i, j));
    }
  }
  features.spellings.assign(matrix.values.size(), kNameless);
  return features;
}

}  // namespace

Stems::Stems(const Context& context, std::span<const PaperRecord> papers, bool with_terms)
    : texts_(papers.size()) {
  std::unordered_map<std::string, std::uint32_t> numbers;
  const auto number_of = [&](const std::string& word) {
    const auto [found, is_new] = numbers.try_emplace(word, spellings_.size());
    if (is_new) {
      spellings_.push_back(word);
      stem_of_.push_back(stems_.try_emplace(stem_of_word(word), stems_.size()).first->second);
    }
    return found->second;
  };
  // The words of a whole pile would take much more memory than their numbers.
  constexpr std::size_t kPapersAtOnce = 256;
  for (std::size_t first = 0; first < papers.size(); first += kPapersAtOnce) {
    std::vector<std::array<std::vector<std::string>, 2>> words(
        std::min(kPapersAtOnce, papers.size() - first));
    parallel_blocks(context, words.size(), 16, [&](std::size_t begin, std::size_t end, std::size_t) {
      for (auto k = begin; k < end; ++k)
        words[k] = {words_of(papers[first + k].title), words_of(papers[first + k].abstract)};
    });
    for (std::size_t k = 0; k < words.size(); ++k) {
      Text& text = texts_[first + k];
      std::ranges::transform(words[k][0], std::back_inserter(text.title), number_of);
      std::ranges::transform(words[k][1], std::back_inserter(text.abstract), number_of);
      if (!with_terms) continue;
      for (const auto& term : papers[first + k].terms) text.terms.push_back(number_of("[" + term + "]"));
    }
  }
}

Features Stems::count_parts(std::initializer_list<Part> parts, std::size_t least_papers) const {
  // Stop words and bare numbers help the score, but tell a reader nothing.
  std::vector<std::uint32_t> shown(spellings_.size());
  for (std::uint32_t k = 0; k < shown.size(); ++k)
    shown[k] = parse_whole(spellings_[k]) || count_words(spellings_[k]).empty() ? kNameless : k;
  Features counts;
  counts.matrix.columns = stems_.size();
  std::vector<std::uint64_t> entries;
  for (const Text& text : texts_) {
    for (const Part part : parts) {
      for (const auto word : text.*part)
        entries.push_back((std::uint64_t{stem_of_[word]} << 32U) | shown[word]);
    }
    add_counted_row(entries, counts);
  }
  Features features = weigh_counts(counts, least_papers, false);
  features.names = spellings_;
  return features;
}

Features Stems::words() const {
  return count_parts({&Text::title, &Text::title, &Text::abstract, &Text::terms, &Text::terms}, 2);
}

Features Stems::titles(std::size_t least_papers) const {
  return count_parts({&Text::title}, least_papers);
}

Features Stems::pairs() const {
  std::size_t most = 0;
  for (const Text& text : texts_) most += text.title.size() + text.abstract.size();
  PairNumbers number_of(most);
  Features counts;
  std::vector<std::uint64_t> entries;
  for (const Text& text : texts_) {
    for (const auto* words : {&text.title, &text.abstract}) {
      for (std::size_t k = 1; k < words->size(); ++k) {
        const auto pair = (std::uint64_t{stem_of_[(*words)[k - 1]]} << 32U) | stem_of_[(*words)[k]];
        entries.push_back((std::uint64_t{number_of(pair)} << 32U) | kNameless);
      }
    }
    add_counted_row(entries, counts);
  }
  counts.matrix.columns = number_of.size();
  return weigh_counts(counts, 2, true);
}

std::vector<std::uint32_t> Stems::columns_of(std::string_view text) const {
  std::vector<std::uint32_t> columns;
  for (const auto& word : words_of(text)) {
    const auto found = stems_.find(stem_of_word(word));
    if (found != stems_.end() && std::ranges::count(columns, found->second) == 0)
      columns.push_back(found->second);
  }
  return columns;
}

Features review_features(const Context& context, const Stems& stems) {
  Features words = stems.words();
  const Features pairs = stems.pairs();
  const Features titles = stems.titles(2);
  const Features topics = topic_features(context, words.matrix);
  // Each block's share of a row's squared length.
  const std::array<std::pair<const Features*, float>, 4> blocks{
      {{&words, 0.425F}, {&pairs, 0.425F}, {&titles, 0.085F}, {&topics, 0.065F}}};
  Features all{{}, std::move(words.names)};
  SparseMatrix& matrix = all.matrix;
  for (std::size_t i = 0; i < topics.matrix.pattern.rows(); ++i, matrix.pattern.end_row()) {
    matrix.columns = 0;
    for (const auto& [block, share] : blocks) {
      const SparseMatrix& part = block->matrix;
      for (auto entry = part.pattern.starts[i]; entry < part.pattern.starts[i + 1]; ++entry) {
        matrix.pattern.columns.push_back(static_cast<std::uint32_t>(matrix.columns) +
                                         part.pattern.columns[entry]);
        matrix.values.push_back(std::sqrt(share) * part.values[entry]);
        all.spellings.push_back(block->spellings[entry]);
      }
      matrix.columns += part.columns;
    }
  }
  return all;
}

}  // namespace forelink
