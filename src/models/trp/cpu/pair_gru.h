#pragma once

#include <functional>
#include <span>
#include <vector>

#include "models/trp/cpu/packed.h"
#include "models/trp/weights.h"

namespace forelink {

struct GruWeights {
  explicit GruWeights(const TrpWeights& weights);

  PackedMatrix input;
  PackedMatrix state;
  PackedMatrix input_back;
  PackedMatrix state_back;
  std::vector<float> bias;
  std::vector<float> head;
  float head_bias;
};

/// Runs lines 4 and 6 of Algorithm 1 on one thread, for a chunk of pairs that fits the cache. Each window
/// takes the element-wise maximum of the two embeddings, a GRU step, and the classifier.
class PairGru {
 public:
  static constexpr std::size_t kChunkPairs = 96;

  /// `backward` needs `keeps_windows`; without it only the last window's states are kept.
  PairGru(std::size_t windows, bool keeps_windows);

  void forward(const GruWeights& weights, std::span<const MatrixView> embeddings,
               std::span<const Pair> pairs);

  [[nodiscard]] float logit(std::size_t window, std::size_t pair) const { return logits_(window, pair); }
  [[nodiscard]] std::span<const float> state(std::size_t window, std::size_t pair) const {
    return steps_[window % steps_.size()].states.row(pair);
  }

  /// Returns the loss's derivative by one logit, and may add its derivatives by that state to `errors`.
  using Slope = std::function<float(std::size_t window, std::size_t pair, std::span<float> errors)>;

  /// Adds to `gradient`. The derivatives by each window's maxima go to `errors`, from row `first` on. They
  /// are zero for the windows that `forward` was not given.
  void backward(const GruWeights& weights, const Slope& slope_of, TrpWeights& gradient,
                std::span<Matrix> errors, std::size_t first);

 private:
  struct Step {
    Matrix maxima{kChunkPairs, kTrpWidth};
    Matrix gates{kChunkPairs, kGateWidth};
    Matrix recurrent{kChunkPairs, kGateWidth};
    Matrix states{kChunkPairs, kTrpWidth};
  };

  std::vector<Step> steps_;
  Matrix logits_;
  Matrix state_errors_{kChunkPairs, kTrpWidth};
  PackedMatrix scratch_;
  std::size_t pairs_ = 0;
  std::size_t windows_ = 0;
};

/// Overwrites `term_errors` with the derivatives by one window's embeddings, given those by the pairs'
/// maxima. Only the terms in [begin, end) are written. A tie is shared equally.
void spread_errors(MatrixView embeddings, std::span<const Pair> pairs, const Matrix& errors,
                   std::size_t begin, std::size_t end, Matrix& term_errors);

}  // namespace forelink
