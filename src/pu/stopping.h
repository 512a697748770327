#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace forelink {

/// One decision of a review.
struct ReviewDraw {
  bool is_hit = false;
  /// A model's probability that the paper is relevant, which did not see this decision.
  double chance = 0;
};

/// What the stopping test knows of a review.
struct ReviewSample {
  /// These are in the order of screening.
  std::vector<ReviewDraw> draws;
  /// The relevant papers that have been found, by these draws or otherwise.
  std::size_t found = 0;
  /// The unread papers that the draws could have met, and the sum of their chances.
  std::size_t left = 0;
  double expected_left = 0;
  /// The unread papers that no draw could have met. Each is taken for a relevant one.
  std::size_t out_of_reach = 0;
};

/// The stopping test of Callaghan and Müller-Hansen (2020) returns the p-value of the hypothesis that recall
/// is still below `recall`. For each k, it treats the last k decisions as a random sample of the papers then
/// left, and takes the smallest hypergeometric tail. Screening the likeliest first makes it conservative.
///
/// If the unread papers have better chances than those k, the sample says nothing of the surplus. That is
/// then a Poisson number of relevant papers that are missed for sure.
double stopping_p_value(const ReviewSample& sample, double recall);

/// Returns how likely the end of a review is to hold so few of its hits, if each hit falls on a paper in
/// proportion to its chance. It is tiny for decisions that were sorted with the includes first.
double order_p_value(std::span<const ReviewDraw> draws);

}  // namespace forelink
