#pragma once

#include <cstddef>

#include "graph/graph.h"

namespace forelink {

/// Says how much of a graph the walk model can afford to look at.
struct WalkPlan {
  std::size_t max_links = 0;
  std::size_t max_labeled_per_origin = 0;
};

/// The plan follows from the graph's counts and the context's memory alone, so the same call gives the same
/// model. `max_links` is the user's own limit, or zero. Throws if even the smallest plan does not fit.
WalkPlan plan_walk(const Context& context, const Graph& graph, std::size_t max_links);

}  // namespace forelink
