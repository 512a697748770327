#include "models/trp/cuda/engine.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "base/progress.h"
#include "compute/cuda/elements.h"
#include "compute/dense.h"
#include "compute/device.h"
#include "models/cuda/strip_scorer.h"
#include "models/trp/batch_loss.h"
#include "models/trp/cuda/check.h"
#include "models/trp/cuda/encoder.h"
#include "models/trp/cuda/gru.h"

namespace forelink {
namespace gpu {
namespace {

/// Lists the pairs that each term is in. A pair of a term with itself is listed twice.
SparsityPattern pairs_of_each_term(std::span<const Pair> pairs, std::size_t terms) {
  SparsityPattern terms_of_pairs{FlatArray<std::size_t>(pairs.size() + 1),
                                 FlatArray<std::uint32_t>(2 * pairs.size())};
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    terms_of_pairs.columns[2 * k] = std::min(pairs[k].a, pairs[k].b);
    terms_of_pairs.columns[(2 * k) + 1] = std::max(pairs[k].a, pairs[k].b);
    terms_of_pairs.starts[k + 1] = 2 * (k + 1);
  }
  return transpose(terms_of_pairs, terms);
}

/// Calls `run(first, count)` for parts of this many pairs, each of which keeps the device busy for a while.
template <typename Run>
void in_runs(std::size_t pairs, Run run) {
  const std::size_t most = kPairsPerMultiprocessor * multiprocessors();
  for (std::size_t first = 0; first < pairs; first += most) run(first, std::min(most, pairs - first));
}

float length_of(const Matrix& matrix) {
  return std::sqrt(dot(matrix.values(), matrix.values()));
}

/// The features, the links and the embeddings stay on the GPU. A training step sends it the weights and the
/// pairs, and the host turns the logits into the loss's slopes, with the same code as for the CPU.
class CudaTrpEngine final : public TrpEngine, private StripScorer {
 public:
  using StripScorer::check_strips;

  void encode(const Context& context, const TrpWeights& weights,
              std::span<const SageInput> windows) override {
    throw_if_cancelled(context);
    if (on_host_.empty()) require_room(Encoder::bytes_for(windows, weights.max_pool()));
    weights_.assign(weights);
    terms_ = windows[0].features->rows();
    on_host_.assign(windows.size(), {});
    encoder_.forward(context, weights_, windows, embeddings_.resize(windows.size() * terms_ * kTrpWidth));
  }

  void load(const TrpWeights& weights, std::vector<Matrix> embeddings, float slope,
            std::vector<float> offsets) override {
    require_room((embeddings.size() + 2) * embeddings.front().values().size() * sizeof(Float16));
    weights_.assign(weights);
    set_embeddings(std::move(embeddings));
    slope_ = slope;
    offsets_.assign(offsets);
  }

  void add_terms(const Context& context, const Matrix& features) override {
    const SparsityPattern none{FlatArray<std::size_t>(features.rows() + 1), {}};
    const SageInput input{&features, {{{&none, &none}, {&none, &none}}}};
    Array<Float16> on_device;
    Matrix added(features.rows(), kTrpWidth);
    {
      const auto held = lock();
      Encoder().forward(context, weights_, {&input, 1}, on_device.resize(added.values().size()));
      fetch(on_device, added.values());
    }
    std::vector<Matrix> all(on_host_.size(), Matrix(terms_ + added.rows(), kTrpWidth));
    for (std::size_t k = 0; k < all.size(); ++k)
      std::ranges::copy(added.values(),
                        std::ranges::copy(embeddings(k).values(), all[k].values().begin()).out);
    set_embeddings(std::move(all));
  }

  [[nodiscard]] const Matrix& embeddings(std::size_t window) const override {
    const auto held = lock();
    Matrix& copy = on_host_[window];
    if (copy.rows() == 0) {
      Matrix values(terms_, kTrpWidth);
      fetch(in_window(embeddings_, window), values.values());
      copy = std::move(values);
    }
    return copy;
  }

  [[nodiscard]] bool is_costly() const override { return false; }
  TrpLoss loss(const Context& context, const TrpBatch& batch, const TrpObjective& objective) override;

  TrpWeights encoder_gradient(const Context& /*context*/, Matrix errors) override {
    floats_.assign(errors.values());
    return gradient_.compute(length_of(errors), [&](float factor) {
      narrow({floats_, 1}, {term_errors_.assign_zeros(embeddings_.size()), 1}, factor);
      encoder_.backward(weights_, embeddings_, term_errors_, gradient_);
    });
  }

  [[nodiscard]] std::vector<float> logits(const Context& context, std::span<const Pair> pairs,
                                          std::size_t windows) const override {
    const auto held = lock();
    logits_.resize(pairs.size());
    // The host sends the next pairs while the device scores these.
    in_runs(pairs.size(), [&](std::size_t first, std::size_t count) {
      throw_if_cancelled(context);
      run_gru(pass_over(pairs_.assign(pairs.subspan(first, count)), windows, logits_.part(first, count)));
    });
    std::vector<float> result(pairs.size());
    download(logits_, result);
    return result;
  }

  [[nodiscard]] Matrix states(const Context& context, std::span<const Pair> pairs,
                              std::size_t windows) const override {
    Matrix result(pairs.size(), kTrpWidth);
    const auto held = lock();
    Array<Float16> states;
    in_runs(pairs.size(), [&](std::size_t first, std::size_t count) {
      throw_if_cancelled(context);
      GruPass pass = pass_over(pairs_.assign(pairs.subspan(first, count)), windows, logits_.resize(count));
      pass.states = states.resize(count * kTrpWidth);
      run_gru(pass);
      fetch(states, result.values().subspan(first * kTrpWidth, states.size()));
    });
    return result;
  }

  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override { return make_strip_block(); }
  [[nodiscard]] std::vector<ScoredPair> top_pairs(const Context& context, const Graph& graph,
                                                  const TopSearch& search) const override {
    return select_top(context, graph.links(), search);
  }

 private:
  [[nodiscard]] DeviceSpan<Float16> in_window(DeviceSpan<Float16> all, std::size_t window) const {
    return all.part(window * terms_ * kTrpWidth, terms_ * kTrpWidth);
  }

  void set_embeddings(std::vector<Matrix> all) {
    const auto held = lock();
    terms_ = all[0].rows();
    embeddings_.resize(as_index(all.size() * terms_) * kTrpWidth);
    for (std::size_t k = 0; k < all.size(); ++k)
      narrow({floats_.assign(all[k].values()), 1}, {in_window(embeddings_, k), 1});
    on_host_ = std::move(all);
  }

  /// Fills `to` from the start of `from`.
  void fetch(DeviceSpan<const Float16> from, std::span<float> to) const {
    widen(from.part(0, to.size()), floats_.resize(to.size()));
    download(floats_, to);
  }

  [[nodiscard]] GruPass pass_over(DeviceSpan<const TermPair> pairs, std::size_t windows,
                                  DeviceSpan<float> logits) const {
    return {.embeddings = embeddings_.part(0, windows * terms_ * kTrpWidth),
            .terms = terms_,
            .windows = windows,
            .input_weights = weights_.matrix(Part::kGruInput).values,
            .state_weights = weights_.matrix(Part::kGruState).values,
            .bias = weights_.values(Part::kGruBias),
            .head = weights_.values(Part::kHead),
            .head_bias = weights_.values(Part::kHeadBias),
            .pairs = pairs,
            .logits = logits};
  }

  [[nodiscard]] TermId strip_terms() const override { return static_cast<TermId>(offsets_.size()); }
  [[nodiscard]] std::size_t bytes_per_pair() const override { return 0; }

  void score_strip(const Strip& strip, DeviceSpan<float> scores) const override {
    in_runs(strip.size(), [&](std::size_t first, std::size_t count) {
      list_pairs(strip, first, pairs_.resize(count));
      run_gru(pass_over(pairs_, on_host_.size(), scores.part(first, count)));
      calibrate(pairs_, slope_, offsets_, scores.part(first, count));
    });
  }

  Parameters weights_;
  float slope_ = 1;
  Array<float> offsets_;
  std::size_t terms_ = 0;
  /// It has the terms of one window after those of another.
  Array<Float16> embeddings_;
  /// Each window's embeddings, once they have been asked for.
  mutable std::vector<Matrix> on_host_;
  Encoder encoder_;

  mutable Array<TermPair> pairs_;
  mutable Array<float> logits_;
  /// Values on their way between the host's floats and `Float16`.
  mutable Array<float> floats_;

  TrainingGru training_;
  Gradient gradient_{weights_};
  Matrix host_states_;
  SparseArray<float> pairs_of_terms_;
  Array<Octet> partial_sums_;
  Array<Float16> term_errors_;
};

TrpLoss CudaTrpEngine::loss(const Context& context, const TrpBatch& batch, const TrpObjective& objective) {
  constexpr std::size_t kPairsPerBlock = 256;
  const std::size_t count = batch.pairs.size();
  const std::size_t windows = on_host_.size();
  const auto states =
      training_.forward(pass_over(pairs_.assign(batch.pairs), windows, logits_.resize(windows * count)));

  // The host does what it can before it waits for the logits. Only nnPU's slopes need them from the start.
  pairs_of_terms_.assign(pairs_of_each_term(batch.pairs, terms_));
  Matrix values(windows, count);
  const bool needs_logits = objective.risk == Risk::kNnpu;
  if (needs_logits) download(logits_, values.values());
  BatchLoss sums(batch, objective, values, BatchLoss::kMostShares);
  if (!needs_logits) download(logits_, values.values());

  const bool has_mixture = objective.risk && objective.mixture != nullptr;
  const std::size_t state_rows = has_mixture ? logits_.size() : 0;
  if (host_states_.rows() < state_rows) host_states_ = Matrix(state_rows, kTrpWidth);
  fetch(states, host_states_.values().first(state_rows * kTrpWidth));
  Matrix state_errors(objective.elbo_weight != 0 ? state_rows : 0, kTrpWidth);
  const auto row_or_none = [](Matrix& matrix, std::size_t row) {
    return row < matrix.rows() ? matrix.row(row) : std::span<float>();
  };

  // Each logit is replaced by the loss's derivative by it.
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

  logits_.assign(values.values());
  floats_.assign(state_errors.values());
  return sums.total(gradient_.compute(length_of(values) + length_of(state_errors), [&](float factor) {
    spread_pair_errors(embeddings_, pairs_, pairs_of_terms_,
                       training_.backward(weights_, logits_, floats_, factor, gradient_),
                       partial_sums_.resize(pairs_of_terms_.work_for(windows * kTrpWidth)),
                       term_errors_.resize(embeddings_.size()));
    encoder_.backward(weights_, embeddings_, term_errors_, gradient_);
  }));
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
