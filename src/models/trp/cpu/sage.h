#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "models/trp/cpu/packed.h"
#include "models/trp/engine.h"

namespace forelink {

/// What the forward pass of one window leaves for the backward pass.
struct SageState {
  struct Layer {
    Matrix out;
    /// With max pooling: each term's pooled neighbors, and which neighbor gave each value.
    Matrix pooled;
    std::vector<std::int32_t> winners;
  };
  std::array<Layer, 2> layers;
  std::vector<float> inverse_lengths;

  [[nodiscard]] const Matrix& embeddings() const { return layers[1].out; }
};

/// Runs two GraphSAGE layers over all the terms of a window: out = [x W_own, aggregate(x) W_near], with a
/// ReLU after the first and rows of length 1 after the second. The aggregate is the neighbors' mean, or the
/// largest of their ReLU(x W_pool + b). The mean is taken after W_near, where there are only 64 columns.
class Sage {
 public:
  void set_weights(const TrpWeights& weights);

  void forward(const Context& context, const SageInput& input, SageState& state);
  /// `errors`, the loss's derivatives by the embeddings, is used up. The gradient is added to `sums`, each of
  /// which takes a fixed share of the terms.
  void backward(const Context& context, const SageInput& input, const SageState& state, Matrix& errors,
                std::span<TrpWeights> sums);

 private:
  /// The weights of a layer. `sent` makes what a term passes to its neighbors: W_near, or W_pool.
  struct Layer {
    PackedMatrix own;
    PackedMatrix sent;
    PackedMatrix near;
    PackedMatrix own_back;
    PackedMatrix sent_back;
    PackedMatrix near_back;
    std::vector<float> pool_bias;
  };

  void layer_forward(const Context& context, std::size_t layer, const SageInput& input, SageState& state);
  /// Takes `errors` back through the ReLU or normalization. The aggregates' errors go to `messages_`.
  void start_backward(const Context& context, std::size_t layer, const SageInput& input,
                      const SageState& state, Matrix& errors, std::span<TrpWeights> sums);
  /// Takes the errors on to the layer's weights, and for the second layer to its inputs.
  void finish_backward(const Context& context, std::size_t layer, const SageInput& input,
                       const SageState& state, const Matrix& errors, std::span<TrpWeights> sums);

  bool max_pool_ = false;
  std::array<Layer, 2> layers_;
  /// A row for each term: what it sends on the way forward, and its aggregate's errors on the way back.
  Matrix messages_;
  Matrix hidden_errors_;
};

}  // namespace forelink
