#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/relation/features.h"
#include "models/top_pairs.h"
#include "models/walk/plain_score.h"

namespace forelink {

/// Scores the candidates of a relation. A pair here is a place among the subjects and a place among the
/// objects. A trained model's score is the logit of its probability.
class RelationScorer {
 public:
  /// Gets an anchor's score with each term of the other side, which is `kNoCandidate` for what is none.
  using RowVisitor =
      std::function<void(std::uint32_t anchor, std::span<const float> scores, std::size_t worker)>;

  RelationScorer(std::shared_ptr<const RelationFeatures> features, Network network)
      : features_(std::move(features)), network_(std::move(network)) {}

  [[nodiscard]] const RelationFeatures& features() const { return *features_; }
  [[nodiscard]] const StatementGraph& statements() const { return *features_->statements; }

  /// The visitor runs on all threads at once. A pair's score differs only by rounding between the two sides.
  void sweep(const Context& context, const std::string& step, Side side,
             std::span<const std::uint32_t> anchors, const RowVisitor& visit) const;
  [[nodiscard]] std::vector<float> score_pairs(const Context& context, std::span<const Pair> pairs) const;
  /// For each kind of evidence, the factor by which the pair's odds would fall without it.
  [[nodiscard]] std::vector<Driver> drivers(Pair pair) const;

  /// The untrained scores that a backtest compares the model with, by name.
  [[nodiscard]] std::vector<std::pair<std::string, RelationScorer>> baselines() const;

 private:
  std::shared_ptr<const RelationFeatures> features_;
  Network network_;
};

/// Returns one of those baselines.
PlainScore plain_score(const RelationFeatures& features, std::string_view baseline);

/// `RankOrder` and shards take a pair of one numbering, in which the objects follow the subjects.
inline Pair in_one_numbering(const StatementGraph& statements, Pair ends) {
  return {ends.a, ends.b + static_cast<std::uint32_t>(statements.size(kSubjects))};
}
inline Pair ends_of(const StatementGraph& statements, Pair pair) {
  return {pair.a, pair.b - static_cast<std::uint32_t>(statements.size(kSubjects))};
}

}  // namespace forelink
