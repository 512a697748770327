#pragma once

#include <cstdint>
#include <vector>

#include "rank/filter.h"
#include "rank/top_pairs.h"

namespace forelink {

/// In a useful ranking, of any term but the one asked about.
inline constexpr int kMostRowsPerTerm = 3;

/// In one sweep for the query, links included.
std::uint64_t pairs_to_score(const Graph& graph, const Query& query);

/// The query's best candidates, best first, with its term as `a`. The useful ranking is exactly what
/// results from going down the whole likely one, and passing over what the filter or the cap forbids.
std::vector<ScoredPair> rank_candidates(const Context& context, const Graph& graph, const Scorer& scorer,
                                        const Query& query, std::uint64_t seed);

}  // namespace forelink
