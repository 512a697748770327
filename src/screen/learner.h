#pragma once

#include <span>
#include <vector>

#include "pu/linear.h"
#include "pu/remaining.h"
#include "screen/screen_input.h"

namespace forelink {

struct ReviewRanking {
  Linear model;
  /// The undecided rows, the likeliest first. They match `count.probabilities`.
  std::vector<std::size_t> order;
  RemainingCount count;
  /// Each row's score by a model that did not see it.
  std::vector<float> held_out;
  /// Those scores as probabilities, by how often the papers that are settled were relevant.
  std::vector<double> chances;

  /// Moves the papers of which this is true to the front of `order`.
  void put_first(const std::vector<bool>& is_urgent);
};

/// A paper's row is its own features plus a part of those of the papers most like it. So a paper with few
/// words, or unusual ones, is judged by its company too.
struct ReviewFeatures {
  ReviewFeatures(const Context& context, const ScreenInput& input);

  Features own;
  /// Each paper's nearest papers, with shares that add up to 1. Rows of numbers have none.
  SparseMatrix neighbors;
};

/// Ranks the undecided papers of a review, and counts the relevant ones among them. It learns from the known
/// positives and the decisions, and takes the undecided papers for weak negatives.
ReviewRanking rank_review(const Context& context, const ReviewFeatures& features,
                          std::span<const Standing> standings, const ScreenOptions& options);

}  // namespace forelink
