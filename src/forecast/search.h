#pragma once

#include <optional>
#include <string_view>

#include "forecast/ranking.h"

namespace forelink {

/// Says how long scoring so many pairs will take, if that is long, and then gives the advice.
void announce_if_slow(const Context& context, const Graph& graph, const Scorer& scorer, std::uint64_t pairs,
                      std::string_view advice);

/// `Ranker::rank`, over all the query's candidates or over the `shortlist` that the decayed walk ranks
/// highest.
Ranking search(const Context& context, const Ranker& ranker, const Scorer& scorer, Span horizon,
               const Query& query, std::optional<std::size_t> shortlist);

}  // namespace forelink
