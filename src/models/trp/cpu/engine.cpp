#include "models/trp/cpu/engine.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "compute/dense.h"
#include "models/trp/batch_loss.h"
#include "models/trp/cpu/pair_gru.h"
#include "models/trp/cpu/sage.h"

namespace forelink {
namespace {

static_assert(kTilePairs <= PairGru::kChunkPairs);

class CpuTrpEngine final : public TrpEngine {
 public:
  void encode(const Context& context, const TrpWeights& weights,
              std::span<const SageInput> windows) override {
    set_weights(weights, windows.size());
    windows_ = windows;
    for (std::size_t window = 0; window < windows.size(); ++window) {
      sage_.forward(context, windows[window], states_[window]);
      embeddings_[window] = embeddings(window).view();
    }
  }

  void load(const TrpWeights& weights, std::vector<Matrix> embeddings, float slope,
            std::vector<float> offsets) override {
    set_weights(weights, embeddings.size());
    for (std::size_t window = 0; window < embeddings.size(); ++window)
      set_embeddings(window, std::move(embeddings[window]));
    slope_ = slope;
    offsets_ = std::move(offsets);
  }

  void add_terms(const Context& context, const Matrix& features) override {
    const SparsityPattern none{FlatArray<std::size_t>(features.rows() + 1), {}};
    SageState added;
    sage_.forward(context, {&features, {{{&none, &none}, {&none, &none}}}}, added);
    for (std::size_t window = 0; window < states_.size(); ++window) {
      Matrix all(embeddings(window).rows() + features.rows(), kTrpWidth);
      std::ranges::copy(added.embeddings().values(),
                        std::ranges::copy(embeddings(window).values(), all.values().begin()).out);
      set_embeddings(window, std::move(all));
    }
  }

  [[nodiscard]] const Matrix& embeddings(std::size_t window) const override {
    return states_[window].embeddings();
  }
  [[nodiscard]] bool is_costly() const override { return true; }
  TrpLoss loss(const Context& context, const TrpBatch& batch, const TrpObjective& objective) override;

  TrpWeights encoder_gradient(const Context& context, Matrix errors) override {
    shares_.assign(4, zero_gradient());
    sage_.backward(context, windows_[0], states_[0], errors, shares_);
    return sum_of_shares();
  }

  [[nodiscard]] std::vector<float> logits(const Context& context, std::span<const Pair> pairs,
                                          std::size_t windows) const override {
    std::vector<float> result(pairs.size());
    run_pairs(context, pairs, windows, [&](std::size_t k, const PairGru& pass, std::size_t place) {
      result[k] = pass.logit(windows - 1, place);
    });
    return result;
  }

  [[nodiscard]] Matrix states(const Context& context, std::span<const Pair> pairs,
                              std::size_t windows) const override {
    Matrix result(pairs.size(), kTrpWidth);
    run_pairs(context, pairs, windows, [&](std::size_t k, const PairGru& pass, std::size_t place) {
      std::ranges::copy(pass.state(windows - 1, place), result.row(k).begin());
    });
    return result;
  }

  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override {
    return std::make_unique<Block>(*this);
  }

 private:
  class Block : public BlockScorer {
   public:
    explicit Block(const CpuTrpEngine& owner) : owner_(&owner), pass_(owner.states_.size(), false) {}

    void start(std::span<const TermId> rows, TermId /*first_column*/) override {
      rows_.assign(rows.begin(), rows.end());
    }

    void score(TermId column, TileValues& scores) override {
      list_pairs(column);
      pass_.forward(*owner_->gru_, owner_->embeddings_, pairs_);
      for (std::size_t k = 0; k < pairs_.size(); ++k)
        scores[place_of(k)] =
            calibrated_logit(owner_->slope_, pass_.logit(owner_->states_.size() - 1, k), offset_of(k));
    }

    void rough_score(TermId column, TileValues& values) override {
      list_pairs(column);
      values.fill(0);
      for (std::size_t k = 0; k < pairs_.size(); ++k) values[place_of(k)] = std::exp(offset_of(k));
    }

   private:
    void list_pairs(TermId column) {
      pairs_.clear();
      for (TermId b = column; b < std::min(column + kTileColumns, owner_->offsets_.size()); ++b) {
        for (const TermId a : rows_) pairs_.push_back({a, b});
      }
    }
    [[nodiscard]] std::size_t place_of(std::size_t k) const {
      return ((pairs_[k].b - pairs_[0].b) * kBlockRows) + (k % rows_.size());
    }
    [[nodiscard]] float offset_of(std::size_t k) const {
      return owner_->offsets_[pairs_[k].a] + owner_->offsets_[pairs_[k].b];
    }

    const CpuTrpEngine* owner_;
    PairGru pass_;
    std::vector<TermId> rows_;
    std::vector<Pair> pairs_;
  };

  void set_weights(const TrpWeights& weights, std::size_t windows) {
    sage_.set_weights(weights);
    gru_.emplace(weights);
    max_pool_ = weights.max_pool();
    states_.resize(windows);
    embeddings_.resize(windows);
  }

  void set_embeddings(std::size_t window, Matrix values) {
    embeddings_[window] = (states_[window].layers[1].out = std::move(values)).view();
  }

  /// Runs the GRU, and calls `take(index of the pair, its pass, its place in the pass)` on all threads.
  template <typename Take>
  void run_pairs(const Context& context, std::span<const Pair> pairs, std::size_t windows, Take take) const {
    std::vector<PairGru> passes(worker_count(context), PairGru(windows, false));
    parallel_blocks(context, pairs.size(), PairGru::kChunkPairs,
                    [&](std::size_t begin, std::size_t end, std::size_t worker) {
                      passes[worker].forward(*gru_, std::span(embeddings_).first(windows),
                                             pairs.subspan(begin, end - begin));
                      for (auto k = begin; k < end; ++k) take(k, passes[worker], k - begin);
                    });
  }

  [[nodiscard]] TrpWeights zero_gradient() const { return {windows_[0].features->columns(), max_pool_}; }
  [[nodiscard]] TrpWeights sum_of_shares() const {
    TrpWeights sum = zero_gradient();
    for (const TrpWeights& share : shares_) add_scaled(share.all().values(), 1, sum.all().values());
    return sum;
  }
  [[nodiscard]] Matrix logits_for_slopes(const Context& context, const TrpBatch& batch,
                                         std::optional<Risk> risk) const;
  void encoder_backward(const Context& context, std::span<const Pair> pairs);

  Sage sage_;
  std::optional<GruWeights> gru_;
  bool max_pool_ = false;
  float slope_ = 1;
  std::vector<float> offsets_;
  std::span<const SageInput> windows_;
  std::vector<SageState> states_;
  std::vector<MatrixView> embeddings_;
  std::vector<PairGru> passes_;
  std::vector<TrpWeights> shares_;
  std::vector<Matrix> pair_errors_;
  Matrix term_errors_;
};

/// The slopes of PN and uPU need only the counts, so each chunk can go forward and back while it is in the
/// cache. nnPU must first know the sign of its negative part, which takes a forward pass of its own.
Matrix CpuTrpEngine::logits_for_slopes(const Context& context, const TrpBatch& batch,
                                       std::optional<Risk> risk) const {
  Matrix by_window(windows_.size(), batch.pairs.size());
  if (risk == Risk::kNnpu) {
    run_pairs(context, batch.pairs, windows_.size(),
              [&](std::size_t k, const PairGru& pass, std::size_t place) {
                for (std::size_t window = 0; window < windows_.size(); ++window)
                  by_window(window, k) = pass.logit(window, place);
              });
  }
  return by_window;
}

TrpLoss CpuTrpEngine::loss(const Context& context, const TrpBatch& batch, const TrpObjective& objective) {
  const std::size_t windows = windows_.size();
  const std::size_t shares =
      std::min(BatchLoss::kMostShares,
               blocks_in(std::max(batch.pairs.size(), embeddings_[0].rows), PairGru::kChunkPairs));
  shares_.assign(shares, zero_gradient());
  if (passes_.size() != worker_count(context)) passes_.assign(worker_count(context), PairGru(windows, true));
  if (pair_errors_.empty() || pair_errors_[0].rows() < batch.pairs.size()) {
    pair_errors_.assign(windows, Matrix(batch.pairs.size(), kTrpWidth));
  }

  BatchLoss sums(batch, objective, logits_for_slopes(context, batch, objective.risk), shares);
  parallel_shares(
      context, batch.pairs.size(), PairGru::kChunkPairs, shares,
      [&](std::size_t begin, std::size_t end, std::size_t share, std::size_t worker) {
        PairGru& pass = passes_[worker];
        const std::size_t needed = std::ranges::max(batch.counted_until.subspan(begin, end - begin));
        pass.forward(*gru_, std::span(embeddings_).first(needed), batch.pairs.subspan(begin, end - begin));
        const auto slope_of = [&](std::size_t window, std::size_t place, std::span<float> errors) {
          return sums.add(share, begin + place, window, pass.logit(window, place), pass.state(window, place),
                          errors);
        };
        pass.backward(*gru_, slope_of, shares_[share], pair_errors_, begin);
      });
  encoder_backward(context, batch.pairs);
  return sums.total(sum_of_shares());
}

void CpuTrpEngine::encoder_backward(const Context& context, std::span<const Pair> pairs) {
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

}  // namespace

std::unique_ptr<TrpEngine> make_cpu_trp_engine() {
  return std::make_unique<CpuTrpEngine>();
}

}  // namespace forelink
