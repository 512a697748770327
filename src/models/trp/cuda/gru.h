#pragma once

#include "models/trp/cuda/encoder.h"

namespace forelink::gpu {

/// Runs lines 4 and 6 of Algorithm 1 on up to `rows_per_product` pairs, and keeps only the last state.
///
/// cuBLAS picks its kernel, and so the order of its sums, by a product's shape. These products always have
/// all the rows, so that a pair's score does not depend on how many pairs are scored with it.
class ScoringGru {
 public:
  /// Returns the states after the last of the windows, which hold until the next call.
  DeviceSpan<float> run(const Parameters& weights, std::span<const EncodedWindow> windows,
                        DeviceSpan<const TermPair> pairs);

 private:
  Array<float> maxima_;
  Array<float> gates_;
  Array<float> recurrent_;
  Array<float> states_;
};

/// Runs the same on a whole batch, and back. Its arrays have the rows of one window after another.
class TrainingGru {
 public:
  /// Returns the states.
  DeviceSpan<float> forward(const Parameters& weights, std::span<const EncodedWindow> windows,
                            DeviceSpan<const TermPair> pairs);
  /// Takes the loss's derivatives by the logits, and its further ones by the states, which may be empty.
  /// Adds to `gradient`, and returns the derivatives by the pairs' maxima.
  DeviceSpan<float> backward(const Parameters& weights, DeviceSpan<float> slopes,
                             DeviceSpan<const float> state_errors, Parameters& gradient);

 private:
  [[nodiscard]] GruStep step(std::size_t window) const;
  [[nodiscard]] DeviceSpan<float> in_window(DeviceSpan<float> all, std::size_t window,
                                            std::size_t width) const {
    return all.part(window * pairs_ * width, pairs_ * width);
  }

  std::size_t windows_ = 0;
  std::size_t pairs_ = 0;
  std::size_t most_rows_ = 0;
  Array<float> maxima_;
  Array<float> gates_;
  /// This begins with the second window.
  Array<float> recurrent_;
  Array<float> states_;
  Array<float> errors_;
};

}  // namespace forelink::gpu
