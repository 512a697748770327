#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "forecast/top_pairs.h"

namespace forelink {

/// The promise that a tile needs if the best `count` wanted candidates of these rows are to be found without
/// scoring them all. A sample of the rows is scored in full, and nearly all its best pairs reach the result.
/// Zero, which every tile reaches, if the rows are too few for a sample to tell.
float least_promise(const Context& context, const Graph& graph, const Scorer& scorer,
                    std::span<const TermId> rows, std::size_t count, RankOrder order,
                    const std::function<bool(const ScoredPair&)>& is_wanted);

}  // namespace forelink
