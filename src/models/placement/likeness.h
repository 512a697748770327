#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "graph/graph.h"

namespace forelink {

/// How a term compares with each term of a graph. All values are from 0 to 1.
struct Comparison {
  /// The cosines between the texts, or between the user's own vectors if the terms have them.
  std::vector<float> similarities;
  /// The share of each known term's name that is in the text.
  std::vector<float> mentions;
  /// The share of the text that is in the text of some known term.
  float familiarity = 1;
};

/// Compares names and descriptions by the TF-IDF of their words' 5-grams, so that "lovastatin" is near
/// "statins". The graph must outlive it.
class Likeness {
 public:
  Likeness(const Context& context, const Graph& graph);

  /// Only the terms that have a link by `until` are compared; the others get zeros.
  [[nodiscard]] Comparison compare(const Term& term, Month until) const;
  /// Returns the month of each term's first link.
  [[nodiscard]] std::span<const Month> arrivals() const { return arrivals_; }

 private:
  void compare_vectors(const Term& term, std::vector<float>& similarities) const;

  const Graph* graph_;
  std::vector<Month> arrivals_;
  /// Maps the bytes of a 5-gram to its number.
  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
  std::vector<double> rarities_;
  /// The earliest arrival of a term with each 5-gram.
  std::vector<Month> first_used_;
  /// Each has a row for each 5-gram, and a column of length 1 for each term.
  SparseMatrix texts_;
  SparseMatrix names_;
};

/// Returns the places of the `count` largest positive values, the largest first.
std::vector<std::uint32_t> places_of_largest(std::span<const float> values, std::size_t count);

}  // namespace forelink
