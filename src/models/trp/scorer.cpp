#include "models/trp/scorer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/progress.h"
#include "models/trp/windows.h"

namespace forelink {
namespace {

constexpr auto kWeights = "weights";
constexpr auto kWords = "words";
constexpr auto kBasis = "basis";
constexpr auto kCalibration = "calibration";

std::string embeddings_name(std::size_t window) {
  return fmt::format("embeddings_{}", window);
}

class TrpScorer : public Scorer, public InductiveScorer {
 public:
  TrpScorer(std::unique_ptr<TrpEngine> engine, std::size_t windows, TextSpace space, Matrix calibration)
      : engine_(std::move(engine)),
        windows_(windows),
        known_terms_(engine_->embeddings(0).rows()),
        space_(std::move(space)),
        calibration_(std::move(calibration)) {}

  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override { return engine_->make_block(); }
  [[nodiscard]] std::vector<ScoredPair> top_pairs(const Context& context, const Graph& graph,
                                                  const TopSearch& search) const override {
    return engine_->top_pairs(context, graph, search);
  }

  [[nodiscard]] std::vector<float> score_pairs(const Context& context,
                                               std::span<const Pair> pairs) const override {
    auto scores = decisions(context, pairs);
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      const auto line = calibration_.row(std::max(pairs[k].a, pairs[k].b) < known_terms_ ? 0 : 1);
      scores[k] = (line[0] * scores[k]) + line[1];
    }
    return scores;
  }

  [[nodiscard]] NamedVectors embeddings() const override {
    return {{"trp", &engine_->embeddings(windows_ - 1)}};
  }
  InductiveScorer* inductive() override { return this; }
  [[nodiscard]] bool is_costly() const override { return true; }

  std::vector<bool> place_terms(const Context& context, std::span<const Term> terms) override {
    const Matrix features = features_by_description(context, space_, terms);
    engine_->add_terms(context, features);
    std::vector<bool> placed(terms.size());
    for (std::size_t k = 0; k < terms.size(); ++k)
      placed[k] = std::ranges::any_of(features.row(k), [](float x) { return x != 0; });
    return placed;
  }

  [[nodiscard]] std::vector<float> decisions(const Context& context,
                                             std::span<const Pair> pairs) const override {
    constexpr std::size_t kPairsPerStep = 65'536;
    std::vector<float> logits(pairs.size());
    Progress progress(context, "Scoring pairs", pairs.size());
    for (std::size_t k = 0; k < pairs.size(); k += kPairsPerStep) {
      const auto part = pairs.subspan(k, std::min(kPairsPerStep, pairs.size() - k));
      std::ranges::copy(engine_->logits(context, part, windows_), &logits[k]);
      progress.advance(part.size());
    }
    return logits;
  }

  [[nodiscard]] Matrix embed(const Context& context, std::span<const Pair> pairs) const override {
    return engine_->states(context, pairs, windows_);
  }

 private:
  std::unique_ptr<TrpEngine> engine_;
  std::size_t windows_;
  std::size_t known_terms_;
  TextSpace space_;
  Matrix calibration_;
};

}  // namespace

Matrices trp_matrices(const TrpWeights& weights, std::vector<Matrix> embeddings, const TextSpace& space,
                      Matrix calibration) {
  Matrices matrices{{kWeights, weights.all()}, {kWords, space.words}, {kBasis, space.basis}};
  matrices[kCalibration] = std::move(calibration);
  for (std::size_t window = 0; window < embeddings.size(); ++window)
    matrices[embeddings_name(window)] = std::move(embeddings[window]);
  return matrices;
}

std::unique_ptr<Scorer> make_trp_scorer(const Context& context, const Graph& graph, Span /*horizon*/,
                                        Matrices matrices) {
  auto engine = make_trp_engine(context);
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
  const std::size_t windows = embeddings.size();
  const Matrix& calibration = matrices[kCalibration];
  engine->load(weights, std::move(embeddings), calibration(0, 0), calibration(0, 1));
  return std::make_unique<TrpScorer>(std::move(engine), windows, std::move(space), calibration);
}

}  // namespace forelink
