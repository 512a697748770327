#pragma once

#include <span>

#include "compute/matrix.h"

namespace forelink {

struct AdamStep {
  /// Steps are numbered from 1.
  std::size_t number = 1;
  double rate = 0;
  /// Multiplies the gradient first, to average or to clip it.
  float gradient_scale = 1;
  /// The decay is decoupled from the gradient, as in AdamW.
  double weight_decay = 0;
};

/// Returns the optimizer's whole initial state: a row of zeros for each of the two moments.
inline Matrix adam_moments(std::size_t parameters) {
  return {2, parameters};
}

void adam_update(const AdamStep& step, std::span<const float> gradient, Matrix& moments,
                 std::span<float> parameters);

}  // namespace forelink
