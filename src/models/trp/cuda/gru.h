#pragma once

#include "models/trp/cuda/gru_pass.h"
#include "models/trp/cuda/parameters.h"

namespace forelink::gpu {

/// Runs the GRU on a whole batch, and back. Its arrays have the rows of one window after another.
class TrainingGru {
 public:
  /// `pass` has its inputs and `logits`. Returns the states.
  DeviceSpan<const Float16> forward(GruPass pass);
  /// Takes the loss's derivatives by the logits, and its further ones by the states, which may be empty.
  /// Adds to `gradient`, and returns the derivatives by the pairs' maxima, all times `factor`.
  DeviceSpan<const Float16> backward(const Parameters& weights, DeviceSpan<float> slopes,
                                     DeviceSpan<float> state_errors, float factor, Gradient& gradient);

 private:
  std::size_t windows_ = 0;
  std::size_t most_rows_ = 0;
  Array<Float16> maxima_;
  Array<Float16> gates_;
  Array<Float16> states_;

  Array<Float16> slopes_;
  Array<float> errors_;
  Array<Float16> by_input_;
  /// This begins with the second window.
  Array<Float16> by_recurrent_;
  Array<Float16> by_maxima_;
};

}  // namespace forelink::gpu
