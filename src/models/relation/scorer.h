#pragma once

#include <functional>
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

  /// The features must outlive it.
  RelationScorer(const RelationFeatures& features, Network network)
      : features_(&features), network_(std::move(network)) {}

  [[nodiscard]] const StatementGraph& statements() const { return *features_->statements; }

  /// The visitor runs on all threads at once. A pair's score differs only by rounding between the two sides.
  void sweep(const Context& context, const std::string& step, Side side,
             std::span<const std::uint32_t> anchors, const RowVisitor& visit) const;
  [[nodiscard]] std::vector<float> score_pairs(const Context& context, std::span<const Pair> pairs) const;
  /// For each kind of evidence, the factor by which the pair's odds would fall without it.
  [[nodiscard]] std::vector<Driver> drivers(Pair pair) const;

 private:
  const RelationFeatures* features_;
  Network network_;
};

/// The untrained scores that a backtest compares the model with.
inline constexpr std::array kRelationBaselines{"popularity", "decayed_walk"};
/// Returns one of those.
PlainScore plain_score(const RelationFeatures& features, std::string_view baseline);

}  // namespace forelink
