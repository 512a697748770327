#pragma once

#include <optional>
#include <vector>

#include "graph/graph.h"

namespace forelink {

/// Each term's papers in a window of time.
struct WindowCounts {
  /// Counts the graph's papers in the horizon that ends at `end`.
  WindowCounts(const Graph& graph, Month end, Span horizon);

  [[nodiscard]] double share(TermId term) const { return papers > 0 ? by_term[term] / papers : 0; }

  double papers = 0;
  std::vector<double> by_term;
};

/// Forecasts each term's share of the papers in the horizon after the graph's cut-off, by a Poisson
/// regression that is fitted to the graph's own past. Returns nothing unless both of the last two horizons
/// have papers.
std::optional<std::vector<double>> forecast_shares(const Context& context, const Graph& graph, Span horizon);

}  // namespace forelink
