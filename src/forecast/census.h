#pragma once

#include "forecast/top_pairs.h"

namespace forelink {

/// The scores of all candidates, in little memory, so that any pair's rank can be told at once.
class Census {
 public:
  Census(const Context& context, const Graph& graph, const Scorer& scorer, RankOrder order,
         std::size_t exact = 100'000);

  /// From 1, and whether it is exact. Beyond the top it is read from a histogram.
  [[nodiscard]] std::pair<std::uint64_t, bool> rank_of(const ScoredPair& candidate) const;

 private:
  RankOrder order_;
  std::vector<ScoredPair> top_;
  /// By rising score.
  std::vector<std::uint64_t> counts_;
};

}  // namespace forelink
