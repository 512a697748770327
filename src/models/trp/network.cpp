#include "models/trp/network.h"

#include <algorithm>

#include "base/parallel.h"

namespace forelink {
namespace {

/// The gradient is summed in this many fixed shares of the work, which is also the most threads that help.
constexpr std::size_t kShares = 16;

}  // namespace

void run_pairs(const Context& context, const GruWeights& gru, std::span<const MatrixView> embeddings,
               std::span<const Pair> pairs,
               const std::function<void(std::size_t, const PairGru&, std::size_t)>& take) {
  std::vector<PairGru> passes(worker_count(context), PairGru(embeddings.size(), false));
  parallel_blocks(context, pairs.size(), PairGru::kChunkPairs,
                  [&](std::size_t begin, std::size_t end, std::size_t worker) {
                    passes[worker].forward(gru, embeddings, pairs.subspan(begin, end - begin));
                    for (auto k = begin; k < end; ++k) take(k, passes[worker], k - begin);
                  });
}

std::vector<float> final_logits(const Context& context, const GruWeights& gru,
                                std::span<const MatrixView> embeddings, std::span<const Pair> pairs) {
  std::vector<float> logits(pairs.size());
  run_pairs(context, gru, embeddings, pairs, [&](std::size_t k, const PairGru& pass, std::size_t place) {
    logits[k] = pass.logit(embeddings.size() - 1, place);
  });
  return logits;
}

void TrpNetwork::encode(const Context& context, const TrpWeights& weights,
                        std::span<const SageInput> windows) {
  weights_ = &weights;
  windows_ = windows;
  sage_.set_weights(weights);
  states_.resize(windows.size());
  embeddings_.clear();
  for (std::size_t window = 0; window < windows.size(); ++window) {
    sage_.forward(context, windows[window], states_[window]);
    embeddings_.push_back(states_[window].embeddings().view());
  }
}

/// The slopes of PN and uPU need only the counts, so each chunk can go forward and back while it is in the
/// cache. nnPU must first know the sign of its negative part, which takes a forward pass of its own.
std::vector<RiskSums> TrpNetwork::sums_before_learning(const Context& context, const GruWeights& gru,
                                                       const TrpBatch& batch, Risk risk) {
  Matrix logits(batch.pairs.size(), windows_.size());
  if (risk == Risk::kNnpu) {
    run_pairs(context, gru, embeddings_, batch.pairs,
              [&](std::size_t k, const PairGru& pass, std::size_t place) {
                for (std::size_t window = 0; window < windows_.size(); ++window)
                  logits(k, window) = pass.logit(window, place);
              });
  }
  std::vector<RiskSums> sums(windows_.size());
  for (std::size_t k = 0; k < batch.pairs.size(); ++k) {
    for (std::size_t window = batch.counted_from[k]; window < sums.size(); ++window) {
      sums[window].add(logits(k, window), window >= batch.labeled_from[k]);
    }
  }
  return sums;
}

TrpNetwork::Lesson TrpNetwork::learn(const Context& context, const TrpBatch& batch,
                                     const TrpObjective& objective) {
  const std::size_t windows = windows_.size();
  const GruWeights gru(*weights_);
  Lesson lesson{.gradient = TrpWeights(windows_[0].features->columns(), weights_->max_pool())};
  const std::size_t shares =
      std::min(kShares, blocks_in(std::max(batch.pairs.size(), embeddings_[0].rows), PairGru::kChunkPairs));
  shares_.assign(shares, lesson.gradient);
  if (passes_.size() != worker_count(context)) passes_.assign(worker_count(context), PairGru(windows, true));
  if (pair_errors_.empty() || pair_errors_[0].rows() < batch.pairs.size()) {
    pair_errors_.assign(windows, Matrix(batch.pairs.size(), kTrpWidth));
  }

  std::vector<RiskSlopes> slopes;
  std::size_t states = 0;
  for (const RiskSums& sums : sums_before_learning(context, gru, batch, objective.risk)) {
    slopes.emplace_back(objective.risk, objective.prior, sums);
    states += sums.labeled + sums.unlabeled;
  }
  const auto state_weight = static_cast<float>(objective.elbo_weight / static_cast<double>(states));
  std::vector<std::vector<RiskSums>> risks(shares, std::vector<RiskSums>(windows));
  std::vector<MixtureSums> mixtures(shares, lesson.mixture);
  parallel_shares(context, batch.pairs.size(), PairGru::kChunkPairs, shares,
                  [&](std::size_t begin, std::size_t end, std::size_t share, std::size_t worker) {
                    PairGru& pass = passes_[worker];
                    pass.forward(gru, embeddings_, batch.pairs.subspan(begin, end - begin));
                    const auto slope_of = [&](std::size_t window, std::size_t place,
                                              std::span<float> errors) {
                      if (window < batch.counted_from[begin + place]) return 0.0F;
                      const bool is_labeled = window >= batch.labeled_from[begin + place];
                      risks[share][window].add(pass.logit(window, place), is_labeled);
                      if (objective.mixture != nullptr) {
                        objective.mixture->add(pass.state(window, place), is_labeled, mixtures[share],
                                               state_weight, errors);
                      }
                      return slopes[window].at(pass.logit(window, place), is_labeled);
                    };
                    pass.backward(gru, slope_of, shares_[share], pair_errors_, begin);
                  });
  encoder_backward(context, batch.pairs);

  const auto gradient = lesson.gradient.all().values();
  for (std::size_t share = 0; share < shares; ++share) {
    std::ranges::transform(gradient, shares_[share].all().values(), gradient.begin(), std::plus());
    lesson.mixture.add(mixtures[share]);
    for (std::size_t window = 0; share > 0 && window < windows; ++window)
      risks[0][window].add(risks[share][window]);
  }
  for (const RiskSums& sums : risks[0]) lesson.risk += risk_value(objective.risk, objective.prior, sums);
  return lesson;
}

void TrpNetwork::encoder_backward(const Context& context, std::span<const Pair> pairs) {
  const std::size_t terms = embeddings_[0].rows;
  if (term_errors_.rows() != terms) term_errors_ = Matrix(terms, kTrpWidth);
  for (std::size_t window = 0; window < windows_.size(); ++window) {
    parallel_blocks(context, terms, blocks_in(terms, shares_.size()),
                    [&](std::size_t begin, std::size_t end, std::size_t) {
                      spread_errors(embeddings_[window], pairs, pair_errors_[window], begin, end,
                                    term_errors_);
                    });
    sage_.backward(context, windows_[window], states_[window], term_errors_, shares_);
  }
}

}  // namespace forelink
