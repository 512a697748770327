#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "rank/ranking.h"

namespace forelink {

/// Says how long scoring so many pairs will take, if that is long, and then gives the advice.
void announce_if_slow(const Context& context, const Graph& graph, const Scorer& scorer, std::uint64_t pairs,
                      std::string_view advice);

/// `rank_candidates`, over all the query's candidates or over the `shortlist` that the decayed walk ranks
/// highest.
std::vector<ScoredPair> search(const Context& context, const Graph& graph, const Scorer& scorer,
                               const ModelInfo& model, const Query& query,
                               std::optional<std::size_t> shortlist);

}  // namespace forelink
