#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "compute/matrix.h"
#include "forelink/context.h"

namespace forelink {

using WordCounts = std::vector<std::pair<std::string, int>>;

/// The words of a text that are no stop words, sorted.
WordCounts count_words(std::string_view text);

struct TfIdf {
  /// Each text has a row of length 1, and each word a column.
  SparseMatrix matrix;
  std::vector<std::string> words;
  /// Each word's inverse document frequency.
  std::vector<double> rarities;
};

/// Sublinear TF-IDF over the words that are in two texts or more.
TfIdf tf_idf(const Context& context, std::span<const std::string> texts);
TfIdf tf_idf(std::span<const WordCounts> counts);

inline double rarity(std::size_t texts_with_word, std::size_t texts) {
  return 1 + std::log(static_cast<double>(1 + texts) / static_cast<double>(1 + texts_with_word));
}

inline float word_weight(float count, double rarity) {
  return static_cast<float>((count == 1 ? 1 : 1 + std::log(static_cast<double>(count))) * rarity);
}

/// Replaces a row of features by a term's own vector, at length 1. A longer vector is folded onto the row
/// with random signs, which about keeps the angles.
void place_vector(std::span<const float> vector, std::span<float> row);

}  // namespace forelink
