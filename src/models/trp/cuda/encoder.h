#pragma once

#include <memory>

#include "models/trp/cuda/kernels.h"
#include "models/trp/cuda/parameters.h"
#include "models/trp/engine.h"

namespace forelink::gpu {

/// One window on the device: its inputs, and what the forward pass leaves for the backward pass.
struct EncodedWindow {
  /// Each entry of `of` is 1 / its row's length, so that the product is a mean. `by` is its transpose.
  struct Means {
    const SparsityPattern* source = nullptr;
    SparseArray<float> of;
    SparseArray<float> by;
  };
  struct Layer {
    std::shared_ptr<Means> means;
    Array<float> out;
    Array<float> pooled;
    Array<int> winners;
  };

  /// Returns about how much memory a window with this input takes.
  static std::size_t bytes_for(const SageInput& input, bool max_pool);
  /// Copies what it does not hold already.
  void set_input(const SageInput& input);
  [[nodiscard]] DeviceSpan<float> embeddings() const { return layers[1].out; }

  const Matrix* source = nullptr;
  Array<float> features;
  std::array<Layer, 2> layers;
  Array<float> inverse_lengths;
};

/// Runs the two GraphSAGE layers, as `cpu/sage.h` describes them.
class Encoder {
 public:
  void forward(const Parameters& weights, EncodedWindow& window);
  /// `errors`, the loss's derivatives by the embeddings, is used up.
  void backward(const Parameters& weights, const EncodedWindow& window, DeviceSpan<float> errors,
                Parameters& gradient);

 private:
  Halves halves_for(const EncodedWindow& window);

  Array<float> own_;
  Array<float> near_;
  /// What each term sends to its neighbors, or the derivatives by that.
  Array<float> messages_;
  Array<float> pooled_errors_;
  Array<float> products_;
};

}  // namespace forelink::gpu
