#pragma once

#include <span>
#include <vector>

#include "compute/matrix.h"
#include "pu/rows.h"

namespace forelink {

/// One PU classifier for all the pairs of a paper and a label, on a few dense columns. A pair is known with
/// probability g = ceiling * sigmoid(weights . x), and is true with probability g / c.
class PooledModel {
 public:
  /// Row i stands for `counts[i]` pairs. Some rows must be labeled, and some not.
  PooledModel(const Matrix& rows, Labels labels, std::span<const float> counts);

  [[nodiscard]] float score(std::span<const float> row) const;
  /// The probability that a pair with this score is true, given that it is not known.
  [[nodiscard]] double probability(float score) const;
  /// The label frequency c.
  [[nodiscard]] double frequency() const { return frequency_; }
  /// The mean probability of the true pairs: 1 if the scores tell them perfectly, and near 0 if not at all.
  [[nodiscard]] double sharpness() const { return sharpness_; }

 private:
  std::vector<double> weights_;
  double ceiling_ = 1;
  double frequency_ = 1;
  double sharpness_ = 1;
};

}  // namespace forelink
