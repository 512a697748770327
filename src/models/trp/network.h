#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/trp/cpu/pair_gru.h"
#include "models/trp/cpu/sage.h"
#include "pu/mixture.h"
#include "pu/risk.h"

namespace forelink {

/// Pairs to train on. A pair counts in the loss from one window on, and is labeled from one window on.
struct TrpBatch {
  std::span<const Pair> pairs;
  std::span<const std::uint8_t> counted_from;
  std::span<const std::uint8_t> labeled_from;
};

struct TrpObjective {
  Risk risk = Risk::kUpu;
  double prior = 0;
  /// Null while the prior is fixed.
  const MixtureDraw* mixture = nullptr;
  /// The weight with which the mixture's mean negative log-likelihood is added to the network's loss.
  double elbo_weight = 0;
};

/// Algorithm 1 and its gradient. The result does not depend on the number of threads.
class TrpNetwork {
 public:
  /// Line 3, for every term in every window. The weights and inputs must last until `learn` returns.
  void encode(const Context& context, const TrpWeights& weights, std::span<const SageInput> windows);
  [[nodiscard]] const std::vector<MatrixView>& embeddings() const { return embeddings_; }

  struct Lesson {
    /// Summed over the windows.
    double risk = 0;
    MixtureSums mixture{kTrpWidth};
    TrpWeights gradient;
  };
  /// The loss of a batch on the windows last encoded, and the direction in which it is trained.
  Lesson learn(const Context& context, const TrpBatch& batch, const TrpObjective& objective);

 private:
  std::vector<RiskSums> sums_before_learning(const Context& context, const GruWeights& gru,
                                             const TrpBatch& batch, Risk risk);
  void encoder_backward(const Context& context, std::span<const Pair> pairs);

  const TrpWeights* weights_ = nullptr;
  std::span<const SageInput> windows_;
  Sage sage_;
  std::vector<SageState> states_;
  std::vector<MatrixView> embeddings_;
  std::vector<PairGru> passes_;
  std::vector<TrpWeights> shares_;
  std::vector<Matrix> pair_errors_;
  Matrix term_errors_;
};

/// Lines 4 to 6 for each pair: calls `take(number of the pair, the pass that holds it, its place there)`, on
/// all threads.
void run_pairs(const Context& context, const GruWeights& gru, std::span<const MatrixView> embeddings,
               std::span<const Pair> pairs,
               const std::function<void(std::size_t, const PairGru&, std::size_t)>& take);

/// Each pair's logit after the last of the windows.
std::vector<float> final_logits(const Context& context, const GruWeights& gru,
                                std::span<const MatrixView> embeddings, std::span<const Pair> pairs);

}  // namespace forelink
