#pragma once

#include "compute/cuda/array.h"
#include "compute/cuda/dense.h"
#include "models/trp/engine.h"

namespace forelink::gpu {

/// The windows on the device as one graph, whose rows are the terms of one window after those of another.
/// Each step of the encoder is then one kernel for all the windows.
class StackedInputs {
 public:
  /// Each entry of `of` is 1 / its row's length, so that the product is a mean. `by` is its transpose.
  struct Means {
    SparseArray<float> of;
    SparseArray<float> by;
    /// This is empty for samples.
    std::vector<const SparsityPattern*> sources;
  };

  /// Copies what it does not hold already, and returns whether the first layer's input has changed.
  bool assign(const Context& context, std::span<const SageInput> windows);

  [[nodiscard]] Dense features() const { return {features_, row_length_}; }
  [[nodiscard]] const Means& means(std::size_t layer) const { return means_[layers_agree_ ? 0 : layer]; }

 private:
  bool assign_features(std::span<const SageInput> windows);
  bool assign_means(const Context& context, std::span<const SageInput> windows, std::size_t layer);

  std::vector<const Matrix*> sources_;
  Array<Float16> features_;
  std::size_t row_length_ = 0;
  std::array<Means, 2> means_;
  bool layers_agree_ = false;
};

}  // namespace forelink::gpu
