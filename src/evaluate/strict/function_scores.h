#pragma once

#include <memory>
#include <span>

#include "forelink/backtest.h"
#include "models/scorer.h"

namespace forelink {

/// A user's function as a scorer, for one thread. The function is asked about all candidates here, in the
/// same batches as any later sweep's, so that no batch tells it which came true. Those keep the scores that
/// they get now, even if the function draws lots.
std::unique_ptr<Scorer> function_scorer(const Context& context, const ScoreFunction& function,
                                        const Graph& graph, Span horizon, std::span<const Pair> new_links);

}  // namespace forelink
