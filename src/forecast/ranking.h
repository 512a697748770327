#pragma once

#include "forecast/filter.h"
#include "forecast/popularity.h"
#include "forecast/top_pairs.h"
#include "forelink/shard.h"

namespace forelink {

/// In a useful ranking, of any term but those that the user named.
inline constexpr int kMostRowsPerTerm = 3;

struct Ranking {
  /// The best first, with a term that was asked about as `a`.
  std::vector<ScoredPair> pairs;
  Omissions left_out;
};

/// Answers queries on one graph, which must outlive it.
class Ranker {
 public:
  Ranker(const Graph& graph, Span horizon, std::uint64_t seed)
      : graph_(&graph), flaws_(graph), popularity_(graph, horizon), order_(seed) {}

  /// The useful ranking is exactly what results from going down the whole likely one, and passing over what
  /// the filters forbid.
  [[nodiscard]] Ranking rank(const Context& context, const Scorer& scorer, const Query& query,
                             std::optional<std::vector<ScoredPair>> swept = {}) const;
  /// One shard of the first sweep of a query over all pairs. Those of all shards, as `swept`, spare `rank`
  /// that sweep.
  [[nodiscard]] std::vector<ScoredPair> sweep_shard(const Context& context, const Scorer& scorer,
                                                    const Query& query, Shard shard) const;
  [[nodiscard]] bool prunes(const Scorer& scorer, const Query& query) const;
  /// The same for a query about terms, from their rows of `score_rows`.
  [[nodiscard]] Ranking rank_partners(const Query& query, MatrixView scores) const;
  /// In one sweep for the query, links included.
  [[nodiscard]] std::uint64_t pairs_to_score(const Query& query) const;

  [[nodiscard]] double surprise(const ScoredPair& each) const {
    return probability_of(each.score) / popularity_.probability(each.pair);
  }
  [[nodiscard]] const Graph& graph() const { return *graph_; }
  [[nodiscard]] const TermFlaws& flaws() const { return flaws_; }
  [[nodiscard]] const RankOrder& order() const { return order_; }

 private:
  [[nodiscard]] std::vector<ScoredPair> best_pairs(const Context& context, const Scorer& scorer,
                                                   const PairFilter& filter, std::size_t count,
                                                   const std::optional<ScoredPair>& after, bool prune,
                                                   Shard shard = {}) const;
  /// How many pairs a sweep keeps, once so many rows are chosen.
  [[nodiscard]] std::size_t pool_for(const Query& query, std::size_t chosen) const;
  void sort_by_surprise(std::vector<ScoredPair>& pairs) const;

  const Graph* graph_;
  TermFlaws flaws_;
  Popularity popularity_;
  RankOrder order_;
};

}  // namespace forelink
