#include "models/trp/cuda/engine.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/progress.h"
#include "compute/device.h"
#include "models/cuda/strip_scorer.h"
#include "models/trp/batch_loss.h"
#include "models/trp/cuda/check.h"
#include "models/trp/cuda/gru.h"

namespace forelink {
namespace gpu {
namespace {

/// Lists the pairs that each term is in. A pair of a term with itself is listed twice.
SparsityPattern pairs_of_each_term(std::span<const Pair> pairs, std::size_t terms) {
  SparsityPattern terms_of_pairs;
  for (const auto [a, b] : pairs) {
    terms_of_pairs.columns.insert(terms_of_pairs.columns.end(), {std::min(a, b), std::max(a, b)});
    terms_of_pairs.end_row();
  }
  return transpose(terms_of_pairs, terms);
}

/// The features, the links and the embeddings stay on the GPU. A training step sends it the weights and the
/// pairs, and the host turns the logits into the loss's slopes, with the same code as for the CPU.
class CudaTrpEngine final : public TrpEngine, private StripScorer {
 public:
  using StripScorer::check_strips;

  void encode(const Context& context, const TrpWeights& weights,
              std::span<const SageInput> windows) override {
    if (windows_.empty()) {
      std::size_t bytes = 0;
      for (const SageInput& input : windows) bytes += EncodedWindow::bytes_for(input, weights.max_pool());
      require_room(bytes);
    }
    set_weights(weights, windows.size());
    for (std::size_t k = 0; k < windows.size(); ++k) {
      throw_if_cancelled(context);
      windows_[k].set_input(windows[k]);
      encoder_.forward(weights_, windows_[k]);
      on_host_[k] = {};
    }
  }

  void load(const TrpWeights& weights, std::vector<Matrix> embeddings, float slope,
            std::vector<float> offsets) override {
    require_room(embeddings.size() * embeddings.front().values().size_bytes());
    set_weights(weights, embeddings.size());
    for (std::size_t k = 0; k < embeddings.size(); ++k) set_embeddings(k, std::move(embeddings[k]));
    slope_ = slope;
    offsets_.assign(offsets);
  }

  void add_terms(const Context& /*context*/, const Matrix& features) override {
    const SparsityPattern none{FlatArray<std::size_t>(features.rows() + 1), {}};
    EncodedWindow added;
    added.set_input({&features, {{{&none, &none}, {&none, &none}}}});
    {
      const auto held = lock();
      encoder_.forward(weights_, added);
    }
    for (std::size_t k = 0; k < windows_.size(); ++k) {
      const auto known = embeddings(k).values();
      Matrix all(embeddings(k).rows() + features.rows(), kTrpWidth);
      std::ranges::copy(known, all.values().begin());
      download(added.embeddings(), all.values().subspan(known.size()));
      set_embeddings(k, std::move(all));
    }
  }

  [[nodiscard]] const Matrix& embeddings(std::size_t window) const override {
    const auto held = lock();
    Matrix& copy = on_host_[window];
    if (copy.rows() == 0) {
      Matrix values(windows_[window].embeddings().size() / kTrpWidth, kTrpWidth);
      download(windows_[window].embeddings(), values.values());
      copy = std::move(values);
    }
    return copy;
  }

  [[nodiscard]] bool is_costly() const override { return false; }
  TrpLoss loss(const Context& context, const TrpBatch& batch, const TrpObjective& objective) override;

  TrpWeights encoder_gradient(const Context& /*context*/, Matrix errors) override {
    gradient_.assign_zeros(weights_);
    encoder_.backward(weights_, windows_[0], term_errors_.assign(errors.values()), gradient_);
    return gradient_.to_host();
  }

  [[nodiscard]] std::vector<float> logits(const Context& context, std::span<const Pair> pairs,
                                          std::size_t windows) const override {
    std::vector<float> result(pairs.size());
    const auto held = lock();
    logits_.resize(pairs.size());
    run_pairs(context, pairs, windows, [&](std::size_t first, DeviceSpan<float> states) {
      classify_states(states, logits_.part(first, states.size() / kTrpWidth));
    });
    download(logits_, result);
    return result;
  }

  [[nodiscard]] Matrix states(const Context& context, std::span<const Pair> pairs,
                              std::size_t windows) const override {
    Matrix result(pairs.size(), kTrpWidth);
    const auto held = lock();
    run_pairs(context, pairs, windows, [&](std::size_t first, DeviceSpan<float> states) {
      download(states, result.values().subspan(first * kTrpWidth, states.size()));
    });
    return result;
  }

  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override { return make_strip_block(); }
  [[nodiscard]] std::vector<ScoredPair> top_pairs(const Context& context, const Graph& graph,
                                                  const TopSearch& search) const override {
    return select_top(context, graph.links(), search);
  }

 private:
  void set_weights(const TrpWeights& weights, std::size_t windows) {
    weights_.assign(weights);
    windows_.resize(windows);
    on_host_.resize(windows);
  }

  void set_embeddings(std::size_t window, Matrix values) {
    const auto held = lock();
    windows_[window].layers[1].out.assign(values.values());
    on_host_[window] = std::move(values);
  }

  void classify_states(DeviceSpan<const float> states, DeviceSpan<float> logits) const {
    classify(states, weights_.values(Part::kHead), weights_.values(Part::kHeadBias), logits);
  }

  /// Calls `take(index of the first pair, states)` for each run of the GRU.
  template <typename Take>
  void run_pairs(const Context& context, std::span<const Pair> pairs, std::size_t windows, Take take) const {
    pairs_.assign(pairs);
    for (std::size_t first = 0; first < pairs.size(); first += rows_per_product()) {
      throw_if_cancelled(context);
      const auto some = pairs_.part(first, std::min(rows_per_product(), pairs.size() - first));
      take(first, scoring_.run(weights_, std::span(windows_).first(windows), some));
    }
  }

  [[nodiscard]] TermId strip_terms() const override { return static_cast<TermId>(offsets_.size()); }
  [[nodiscard]] std::size_t bytes_per_pair() const override { return 0; }

  void score_strip(const Strip& strip, DeviceSpan<float> scores) const override {
    for (std::size_t first = 0; first < strip.size(); first += rows_per_product()) {
      const auto some = scores.part(first, std::min(rows_per_product(), strip.size() - first));
      list_pairs(strip, first, pairs_.resize(some.size()));
      classify_states(scoring_.run(weights_, windows_, pairs_), some);
      calibrate(pairs_, slope_, offsets_, some);
    }
  }

  void encoder_backward(std::span<const Pair> pairs, DeviceSpan<float> pair_errors);

  Parameters weights_;
  float slope_ = 1;
  Array<float> offsets_;
  std::vector<EncodedWindow> windows_;
  /// Each window's embeddings, once they have been asked for.
  mutable std::vector<Matrix> on_host_;
  Encoder encoder_;

  mutable ScoringGru scoring_;
  mutable Array<TermPair> pairs_;
  mutable Array<float> logits_;

  TrainingGru training_;
  Parameters gradient_;
  Matrix host_states_;
  Array<float> state_errors_;
  SparseArray<float> pairs_of_terms_;
  Array<float> term_errors_;
};

TrpLoss CudaTrpEngine::loss(const Context& context, const TrpBatch& batch, const TrpObjective& objective) {
  constexpr std::size_t kPairsPerBlock = 256;
  const std::size_t count = batch.pairs.size();
  const DeviceSpan<float> states = training_.forward(weights_, windows_, pairs_.assign(batch.pairs));
  Matrix values(windows_.size(), count);
  classify_states(states, logits_.resize(values.values().size()));
  download(logits_, values.values());

  const bool has_mixture = objective.risk && objective.mixture != nullptr;
  const std::size_t state_rows = has_mixture ? logits_.size() : 0;
  if (host_states_.rows() < state_rows) host_states_ = Matrix(state_rows, kTrpWidth);
  download(states, host_states_.values().first(state_rows * kTrpWidth));
  Matrix state_errors(objective.elbo_weight != 0 ? state_rows : 0, kTrpWidth);
  const auto row_or_none = [](Matrix& matrix, std::size_t row) {
    return row < matrix.rows() ? matrix.row(row) : std::span<float>();
  };

  // Each logit is replaced by the loss's derivative by it.
  BatchLoss sums(batch, objective, values, BatchLoss::kMostShares);
  parallel_shares(context, count, kPairsPerBlock, BatchLoss::kMostShares,
                  [&](std::size_t begin, std::size_t end, std::size_t share, std::size_t) {
                    for (std::size_t window = 0; window < values.rows(); ++window) {
                      for (auto k = begin, row = (window * count) + begin; k < end; ++k, ++row) {
                        values(window, k) =
                            sums.add(share, k, window, values(window, k), row_or_none(host_states_, row),
                                     row_or_none(state_errors, row));
                      }
                    }
                  });

  gradient_.assign_zeros(weights_);
  encoder_backward(batch.pairs, training_.backward(weights_, logits_.assign(values.values()),
                                                   state_errors_.assign(state_errors.values()), gradient_));
  return sums.total(gradient_.to_host());
}

void CudaTrpEngine::encoder_backward(std::span<const Pair> pairs, DeviceSpan<float> pair_errors) {
  term_errors_.resize(windows_[0].embeddings().size());
  pairs_of_terms_.assign(pairs_of_each_term(pairs, term_errors_.size() / kTrpWidth));
  const std::size_t size = pairs.size() * kTrpWidth;
  for (std::size_t k = 0; k < windows_.size(); ++k) {
    spread_pair_errors(windows_[k].embeddings(), pairs_, pairs_of_terms_, pair_errors.part(k * size, size),
                       term_errors_);
    encoder_.backward(weights_, windows_[k], term_errors_, gradient_);
  }
}

}  // namespace
}  // namespace gpu

void check_cuda_trp_engine() {
  for (const bool max_pool : {false, true}) {
    gpu::CudaTrpEngine engine;
    const auto on_cpu = make_trp_engine({});
    gpu::check_training(engine, *on_cpu, max_pool);
    engine.check_strips(*on_cpu);
  }
}

std::unique_ptr<TrpEngine> make_cuda_trp_engine() {
  start_cuda();
  [[maybe_unused]] static const bool checked = (check_cuda_trp_engine(), true);
  return std::make_unique<gpu::CudaTrpEngine>();
}

}  // namespace forelink
