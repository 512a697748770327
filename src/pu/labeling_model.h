#pragma once

#include <array>
#include <vector>

#include "pu/remaining.h"
#include "pu/rows.h"

namespace forelink {

/// A Bayesian model of which rows are labeled, given their held-out scores. With x a score in standard
/// deviations from the labeled rows' mean, a row is positive with probability f = sigmoid(a (x - b)), and a
/// positive is labeled with probability e = sigmoid(k + g x). So the labeled share f e rises to a plateau,
/// which is Elkan and Noto's c.
///
/// Labeling at random is g = 0. The prior holds g near that, and lets plentiful data show that the typical
/// positives were labeled first.
class LabelingModel {
 public:
  /// It needs both labeled and unlabeled rows.
  LabelingModel(std::span<const float> scores, Labels labels, std::uint64_t seed);

  /// The log odds that an unlabeled row is positive, by the posterior mean. It rises with the score.
  [[nodiscard]] double log_odds(float score) const;

  /// The posterior mean of f e.
  [[nodiscard]] double labeled_probability(float score) const;

  /// Estimates the number of positives among unlabeled rows with these scores.
  [[nodiscard]] RemainingCount positives_among(std::span<const float> scores) const;

  /// One draw from the posterior holds log a, b, k and log g.
  using Draw = std::array<float, 4>;

 private:
  [[nodiscard]] float standardized(float score) const { return (score - mean_) / deviation_; }

  float mean_ = 0;
  float deviation_ = 1;
  std::uint64_t seed_;
  std::vector<Draw> draws_;
  /// `log_odds` at even steps of x.
  std::vector<double> curve_;
  float lowest_ = 0;
  float step_ = 1;
};

}  // namespace forelink
