#include "models/trp/scorer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/progress.h"
#include "models/trp/network.h"
#include "models/trp/windows.h"

namespace forelink {
namespace {

static_assert(kTilePairs <= PairGru::kChunkPairs);

constexpr auto kWeights = "weights";
constexpr auto kWords = "words";
constexpr auto kBasis = "basis";
constexpr auto kCalibration = "calibration";

std::string embeddings_name(std::size_t window) {
  return fmt::format("embeddings_{}", window);
}

Matrix stacked(MatrixView top, MatrixView bottom) {
  Matrix matrix(top.rows + bottom.rows, kTrpWidth);
  std::copy_n(bottom.data, bottom.rows * kTrpWidth,
              std::copy_n(top.data, top.rows * kTrpWidth, matrix.values().begin()));
  return matrix;
}

class TrpScorer : public Scorer, public InductiveScorer {
 public:
  TrpScorer(TrpWeights weights, std::vector<Matrix> embeddings, TextSpace space, Matrix calibration)
      : weights_(std::move(weights)),
        gru_(weights_),
        embeddings_(std::move(embeddings)),
        views_(views_of(embeddings_)),
        known_terms_(embeddings_[0].rows()),
        space_(std::move(space)),
        calibration_(std::move(calibration)) {}

  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override {
    return std::make_unique<Block>(*this);
  }

  [[nodiscard]] std::vector<float> score_pairs(const Context& context,
                                               std::span<const Pair> pairs) const override {
    auto scores = decisions(context, pairs);
    for (std::size_t k = 0; k < pairs.size(); ++k) scores[k] = calibrated(scores[k], pairs[k]);
    return scores;
  }

  [[nodiscard]] NamedVectors embeddings() const override { return {{"trp", &embeddings_.back()}}; }
  InductiveScorer* inductive() override { return this; }
  [[nodiscard]] bool is_costly() const override { return true; }

  std::vector<bool> place_terms(const Context& context, std::span<const Term> terms) override {
    const Matrix features = features_by_description(context, space_, terms);
    embeddings_ = with_new_terms(context, weights_, views_, features);
    views_ = views_of(embeddings_);
    std::vector<bool> placed(terms.size());
    for (std::size_t k = 0; k < terms.size(); ++k)
      placed[k] = std::ranges::any_of(features.row(k), [](float x) { return x != 0; });
    return placed;
  }

  [[nodiscard]] std::vector<float> decisions(const Context& context,
                                             std::span<const Pair> pairs) const override {
    std::vector<float> logits(pairs.size());
    Progress progress(context, "Scoring pairs", pairs.size());
    run_pairs(context, gru_, views_, pairs, [&](std::size_t k, const PairGru& pass, std::size_t place) {
      logits[k] = pass.logit(views_.size() - 1, place);
      if (place == 0) progress.reach(k);
    });
    return logits;
  }

  [[nodiscard]] Matrix embed(const Context& context, std::span<const Pair> pairs) const override {
    Matrix states(pairs.size(), kTrpWidth);
    run_pairs(context, gru_, views_, pairs, [&](std::size_t k, const PairGru& pass, std::size_t place) {
      std::ranges::copy(pass.state(views_.size() - 1, place), states.row(k).begin());
    });
    return states;
  }

 private:
  class Block : public BlockScorer {
   public:
    explicit Block(const TrpScorer& owner) : owner_(&owner), pass_(owner.views_.size(), false) {}

    void start(std::span<const TermId> rows, TermId /*first_column*/) override {
      rows_.assign(rows.begin(), rows.end());
    }

    void score(TermId column, TileValues& scores) override {
      pairs_.clear();
      for (TermId b = column; b < std::min(column + kTileColumns, owner_->known_terms_); ++b) {
        for (const TermId a : rows_) pairs_.push_back({a, b});
      }
      pass_.forward(owner_->gru_, owner_->views_, pairs_);
      for (std::size_t k = 0; k < pairs_.size(); ++k) {
        scores[((pairs_[k].b - column) * kBlockRows) + (k % rows_.size())] =
            owner_->calibrated(pass_.logit(owner_->views_.size() - 1, k), pairs_[k]);
      }
    }

   private:
    const TrpScorer* owner_;
    PairGru pass_;
    std::vector<TermId> rows_;
    std::vector<Pair> pairs_;
  };

  [[nodiscard]] float calibrated(float logit, Pair pair) const {
    const std::size_t kind = std::max(pair.a, pair.b) < known_terms_ ? 0 : 1;
    return (calibration_(kind, 0) * logit) + calibration_(kind, 1);
  }

  TrpWeights weights_;
  GruWeights gru_;
  std::vector<Matrix> embeddings_;
  std::vector<MatrixView> views_;
  std::size_t known_terms_;
  TextSpace space_;
  Matrix calibration_;
};

}  // namespace

std::vector<MatrixView> views_of(const std::vector<Matrix>& matrices) {
  std::vector<MatrixView> views(matrices.size());
  std::ranges::transform(matrices, views.begin(), &Matrix::view);
  return views;
}

std::vector<Matrix> with_new_terms(const Context& context, const TrpWeights& weights,
                                   std::span<const MatrixView> embeddings, const Matrix& features) {
  const Pattern none{std::vector<std::size_t>(features.rows() + 1), {}};
  Sage sage;
  SageState state;
  sage.set_weights(weights);
  sage.forward(context, {&features, {{{&none, &none}, {&none, &none}}}}, state);
  std::vector<Matrix> extended;
  for (const MatrixView window : embeddings) extended.push_back(stacked(window, state.embeddings().view()));
  return extended;
}

Matrices trp_matrices(const TrpWeights& weights, std::span<const MatrixView> embeddings,
                      const TextSpace& space, Matrix calibration) {
  Matrices matrices{{kWeights, weights.all()}, {kWords, space.words}, {kBasis, space.basis}};
  matrices[kCalibration] = std::move(calibration);
  for (std::size_t window = 0; window < embeddings.size(); ++window)
    matrices[embeddings_name(window)] = stacked(embeddings[window], {});
  return matrices;
}

std::unique_ptr<Scorer> make_trp_scorer(const Context& /*context*/, const Graph& graph, Span /*horizon*/,
                                        Matrices matrices) {
  const auto has_shape = [](const Matrix& matrix, std::size_t rows, std::size_t columns) {
    return matrix.rows() == rows && matrix.columns() == columns;
  };
  TrpWeights weights(kLsiRank, false);
  if (matrices[kWeights].columns() != weights.all().columns()) weights = TrpWeights(kLsiRank, true);
  std::vector<Matrix> embeddings;
  while (has_shape(matrices[embeddings_name(embeddings.size())], graph.size(), kTrpWidth)) {
    embeddings.push_back(std::move(matrices[embeddings_name(embeddings.size())]));
  }
  TextSpace space;
  space.words = std::move(matrices[kWords]);
  space.basis = std::move(matrices[kBasis]);
  if (embeddings.empty() || !has_shape(matrices[kWeights], 1, weights.all().columns()) ||
      !has_shape(matrices[kCalibration], 2, 2) || !has_shape(space.basis, space.words.rows(), kLsiRank)) {
    return nullptr;
  }
  weights.all() = std::move(matrices[kWeights]);
  return std::make_unique<TrpScorer>(std::move(weights), std::move(embeddings), std::move(space),
                                     std::move(matrices[kCalibration]));
}

}  // namespace forelink
