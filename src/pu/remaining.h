#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace forelink {

/// What a review has shown of one row so far.
enum class RowOutcome : std::uint8_t {
  kUnread,
  kFoundPositive,
  kFoundNegative,
  /// A positive from outside the pile, known before the review.
  kKnownPositive,
  kIgnored,
};

struct RemainingCount {
  /// The posterior median, and a 95% interval.
  double median = 0;
  double low = 0;
  double high = 0;
  /// The unread rows' probabilities, in descending order.
  std::vector<double> probabilities = {};
};

/// Takes the median from draws of the expected count, and the interval from draws of the actual count.
RemainingCount count_of_draws(std::vector<double> expected, std::vector<double> actual);

/// Estimates the positives among the unread rows of a pile that is read best first, from held-out scores.
///
/// A row at the normal quantile x of the pile's scores is positive with probability sigmoid(a + b x), or
/// sigmoid(a + b x + d) if it was chosen for reading. The decisions enter given their scores, so it does not
/// matter that the high scores were read first. The known positives show how far down the positives reach.
RemainingCount estimate_remaining(std::span<const float> scores, std::span<const RowOutcome> outcomes,
                                  std::uint64_t seed);

/// Multiplies all the odds by one factor, so that the probabilities add up to `total`.
void scale_odds(std::span<double> probabilities, double total);

}  // namespace forelink
