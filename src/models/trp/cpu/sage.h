#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "forelink/context.h"
#include "models/trp/cpu/packed.h"
#include "models/trp/weights.h"

namespace forelink {

/// Whom each term aggregates over in one layer. No row repeats a term.
struct Neighbors {
  const Pattern* of = nullptr;
  /// The transpose: who aggregates over each term.
  const Pattern* by = nullptr;
};

/// One window as the encoder sees it.
struct SageInput {
  const Matrix* features = nullptr;
  std::array<Neighbors, 2> neighbors;
};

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

/// Two GraphSAGE layers over all the terms of a window: out = [x W_own, aggregate(x) W_near], with a ReLU
/// after the first and rows of length 1 after the second. The aggregate is the neighbors' mean, or the
/// largest of their ReLU(x W_pool + b). A mean commutes with W_near, so it is taken after it, over 64
/// columns.
class Sage {
 public:
  /// Call again whenever the weights change.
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
  /// Takes `errors` back through the ReLU or the normalization, and fills `messages_` with the errors of
  /// the aggregates.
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
