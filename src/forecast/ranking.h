#pragma once

#include "forecast/target_scores.h"

namespace forelink {

struct Ranking {
  /// The best pair comes first. Unless the target is directed, a term that the user asked about is `a`.
  std::vector<ScoredPair> pairs;
  Omissions left_out;
};

/// Answers a query. A useful ranking is the whole likely ranking without the pairs that the filters refuse.
/// `swept` holds the results of all the query's shards, if it was run in shards.
Ranking rank(const Context& context, const TargetScores& scores, const Query& query,
             std::optional<std::vector<ScoredPair>> swept = {});

/// Runs one shard of a query's first search.
std::vector<ScoredPair> search_shard(const Context& context, const TargetScores& scores, const Query& query,
                                     Shard shard);

}  // namespace forelink
