#pragma once

#include <memory>
#include <span>

#include "forelink/backtest.h"
#include "models/scorer.h"

namespace forelink {

/// Wraps a user's function as a single-threaded scorer. The function is asked about all candidates, so that
/// no batch reveals which came true. The new links keep their first scores, even if the function is random.
std::unique_ptr<Scorer> function_scorer(const Context& context, const ScoreFunction& function,
                                        const Graph& graph, Span horizon, std::span<const Pair> new_links);

}  // namespace forelink
