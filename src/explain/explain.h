#pragma once

#include "forecast/forecaster.h"
#include "forelink/explain.h"

namespace forelink {

/// A term's names, and its papers and links up to the graph's cut-off.
TermSummary summarize(const Graph& graph, TermId id);

/// Gathers the evidence for a pair: its probability and rank, its bridges, and the papers behind them.
Explanation explain_pair(const Context& context, const Store& store, const Forecaster& forecaster,
                         const TermPair& names, const ExplainOptions& options);

}  // namespace forelink
