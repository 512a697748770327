#include "screen/features.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/message.h"
#include "base/parallel.h"
#include "base/text.h"
#include "terms/text_vectors.h"

namespace forelink {
namespace {

constexpr std::size_t kMostMeasurements = 500;
constexpr std::size_t kIntervals = 8;

/// Numbers the columns that are in use from 0, in order, and returns what they were.
std::vector<std::string> renumber(SparseMatrix& values) {
  auto& columns = values.pattern.columns;
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;
  std::vector<std::uint32_t> used;
  for (auto& column : columns) {
    const auto [found, is_new] = numbers.try_emplace(column, used.size());
    if (is_new) used.push_back(column);
    column = found->second;
  }
  std::ranges::sort(used);
  std::vector<std::uint32_t> places(used.size());
  std::vector<std::string> names(used.size());
  for (std::uint32_t k = 0; k < used.size(); ++k) {
    places[numbers[used[k]]] = k;
    names[k] = std::to_string(used[k]);
  }
  for (auto& column : columns) column = places[column];
  values.columns = used.size();
  return names;
}

/// Counts get TF-IDF. Other values have been weighted already.
void weigh_words(SparseMatrix& values) {
  if (std::ranges::all_of(values.values,
                          [](float value) { return value > 0 && value == std::floor(value); })) {
    std::vector<std::size_t> texts(values.columns);
    for (const auto column : values.pattern.columns) ++texts[column];
    std::vector<double> rarities(values.columns);
    std::ranges::transform(texts, rarities.begin(), [&](std::size_t count) {
      return count < 2 ? 0 : rarity(count, values.pattern.rows());
    });
    for (std::size_t entry = 0; entry < values.values.size(); ++entry) {
      values.values[entry] = word_weight(values.values[entry], rarities[values.pattern.columns[entry]]);
    }
  }
  normalize_rows(values);
}

Features spread_over_knots(const SparseMatrix& values, const std::vector<std::string>& names) {
  const std::size_t rows = values.pattern.rows();
  const SparseMatrix by_column = transpose(values);
  Features features;
  std::vector<std::vector<float>> knots(values.columns);
  std::vector<std::size_t> firsts;
  for (std::size_t j = 0; j < values.columns; ++j) {
    const auto given =
        std::span(by_column.values).subspan(by_column.pattern.starts[j], by_column.pattern.row(j).size());
    std::vector<float> sorted(given.begin(), given.end());
    sorted.resize(rows);
    std::ranges::sort(sorted);
    for (std::size_t k = 0; k <= kIntervals; ++k) knots[j].push_back(sorted[k * (rows - 1) / kIntervals]);
    knots[j].erase(std::ranges::unique(knots[j]).begin(), knots[j].end());
    firsts.push_back(features.names.size());
    features.names.insert(features.names.end(), knots[j].size(), names[j]);
  }

  SparseMatrix& matrix = features.matrix;
  matrix.columns = features.names.size();
  const auto add = [&](std::size_t column, float share) {
    if (share == 0) return;
    matrix.pattern.columns.push_back(static_cast<std::uint32_t>(column));
    matrix.values.push_back(share / std::sqrt(static_cast<float>(values.columns)));
  };
  for (std::size_t i = 0; i < rows; ++i, matrix.pattern.end_row()) {
    auto entry = values.pattern.starts[i];
    for (std::size_t j = 0; j < values.columns; ++j) {
      const float value = entry < values.pattern.starts[i + 1] && values.pattern.columns[entry] == j
                              ? values.values[entry++]
                              : 0;
      if (knots[j].size() < 2) continue;
      const auto upper = std::lower_bound(knots[j].begin() + 1, knots[j].end(), value);
      const float share = (value - upper[-1]) / (upper[0] - upper[-1]);
      const std::size_t column = firsts[j] + static_cast<std::size_t>(upper - knots[j].begin());
      add(column - 1, 1 - share);
      add(column, share);
    }
  }
  return features;
}

}  // namespace

Features text_features(const Context& context, std::span<const PaperRecord> papers, bool with_terms) {
  std::vector<WordCounts> counts(papers.size());
  parallel_blocks(context, papers.size(), 64, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (auto k = begin; k < end; ++k) {
      const PaperRecord& paper = papers[k];
      counts[k] = count_words(paper.title + " " + paper.title + " " + paper.abstract);
      if (!with_terms) continue;
      for (const auto& term : paper.terms) counts[k].emplace_back("[" + term + "]", 2);
      std::ranges::sort(counts[k]);
      counts[k].erase(std::ranges::unique(counts[k]).begin(), counts[k].end());
    }
  });
  TfIdf weights = tf_idf(counts);
  return {std::move(weights.matrix), std::move(weights.words)};
}

std::vector<std::string> driving_words(const Features& features, std::span<const float> weights,
                                       std::size_t row) {
  constexpr std::size_t kWordsShown = 5;
  const SparseMatrix& matrix = features.matrix;
  std::vector<std::pair<float, std::uint32_t>> contributions;
  for (auto entry = matrix.pattern.starts[row]; entry < matrix.pattern.starts[row + 1]; ++entry) {
    const auto column = matrix.pattern.columns[entry];
    const auto name = features.spellings.empty() ? column : features.spellings[entry];
    if (const float contribution = matrix.values[entry] * weights[column];
        contribution > 0 && name != kNameless)
      contributions.emplace_back(-contribution, name);
  }
  // A name may come twice, from the title and from the whole text.
  std::vector<std::pair<float, std::uint32_t>> strongest(std::min(contributions.size(), 2 * kWordsShown));
  std::ranges::partial_sort_copy(contributions, strongest);
  std::vector<std::string> words;
  for (const auto& [contribution, name] : strongest) {
    if (words.size() < kWordsShown && std::ranges::count(words, features.names[name]) == 0)
      words.push_back(features.names[name]);
  }
  return words;
}

void check_features(const Context& context, const Features& features) {
  const SparsityPattern& pattern = features.matrix.pattern;
  std::size_t blank = 0;
  for (std::size_t row = 0; row < pattern.rows(); ++row) blank += pattern.row(row).empty() ? 1 : 0;
  if (blank == pattern.rows()) {
    throw Error(
        message("the papers have no word or feature by which to tell them apart. Name their text with "
                "<title-column> and <abstract-column>."));
  }
  if (blank > 0)
    context.warn(fmt::format("no word is shared by another paper in {}, whose probability says little.",
                             counted(blank, "paper")));
}

Features numeric_features(SparseMatrix values) {
  auto names = renumber(values);
  if (values.columns <= kMostMeasurements) return spread_over_knots(values, names);
  weigh_words(values);
  return {std::move(values), std::move(names)};
}

}  // namespace forelink
