#pragma once

#include <span>

#include "compute/matrix.h"

namespace forelink {

struct AdamStep {
  /// From 1.
  std::size_t number = 1;
  double rate = 0;
  /// Multiplies the gradient first, to average or to clip it.
  float gradient_scale = 1;
  /// Decoupled, as in AdamW.
  double weight_decay = 0;
};

/// Zeros, with a row for each of the two moments. They are all the state that the optimizer has.
inline Matrix adam_moments(std::size_t parameters) {
  return {2, parameters};
}

void adam_update(const AdamStep& step, std::span<const float> gradient, Matrix& moments,
                 std::span<float> parameters);

}  // namespace forelink
