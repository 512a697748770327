#pragma once

#include "models/top_pairs.h"

namespace forelink {

/// Tells any candidate's rank at once, from a list of the best pairs and a histogram of all scores.
class Census {
 public:
  Census(const Context& context, const Graph& graph, const Scorer& scorer, RankOrder order,
         std::size_t exact = 100'000);

  /// Returns the rank, counted from 1, and whether it is exact. Only the best `exact` ranks are.
  [[nodiscard]] std::pair<std::uint64_t, bool> rank_of(const ScoredPair& candidate) const;

 private:
  RankOrder order_;
  std::vector<ScoredPair> top_;
  std::vector<std::uint64_t> histogram_;
};

}  // namespace forelink
