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
};

Features features_for_review(const Context& context, const ScreenInput& input);

/// Ranks the undecided papers of a review, and counts the relevant ones among them. It learns from the known
/// positives and the decisions, and takes the undecided papers for weak negatives.
ReviewRanking rank_review(const Context& context, const Features& features,
                          std::span<const Standing> standings, const ScreenOptions& options);

}  // namespace forelink
