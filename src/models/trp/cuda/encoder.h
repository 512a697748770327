#pragma once

#include "models/trp/cuda/kernels.h"
#include "models/trp/cuda/parameters.h"
#include "models/trp/cuda/stacked_inputs.h"

namespace forelink::gpu {

/// Runs the two GraphSAGE layers, as `cpu/sage.h` describes them, on all the windows at once.
class Encoder {
 public:
  /// Returns about how much memory it takes to train on these windows.
  static std::size_t bytes_for(std::span<const SageInput> windows, bool max_pool);

  /// `embeddings` has a row for each term of each window.
  void forward(const Context& context, const Parameters& weights, std::span<const SageInput> windows,
               DeviceSpan<Float16> embeddings);
  /// `errors`, the loss's derivatives by the embeddings, is used up.
  void backward(const Parameters& weights, DeviceSpan<const Float16> embeddings, DeviceSpan<Float16> errors,
                Gradient& gradient);

 private:
  struct Pool {
    Array<Float16> largest;
    Array<int> winners;
  };

  [[nodiscard]] Dense input_of(std::size_t layer) const;
  void run_layer(const Parameters& weights, std::size_t layer, const Dense& out);
  void reverse_layer(const Parameters& weights, std::size_t layer, const Dense& errors, Gradient& gradient);
  void take_means(const SparseArray<float>& means, const Dense& values, const Dense& out);

  StackedInputs inputs_;
  /// The mean of the neighbors' features does not depend on the weights, so it outlasts a step.
  Array<Float16> mean_features_;
  bool has_mean_features_ = false;
  Array<Float16> hidden_;
  Array<float> inverse_lengths_;
  std::array<Pool, 2> pools_;

  /// What each term sends to its neighbors, or the derivatives by that.
  Array<Float16> messages_;
  Array<Float16> hidden_errors_;
  Array<Float16> pool_errors_;
  Array<Octet> partial_sums_;
  Array<Largest> partial_pools_;
};

}  // namespace forelink::gpu
