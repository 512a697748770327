#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "models/scorer.h"

namespace forelink {

/// Scores that need no training. The graph must outlive them.
struct Baseline {
  std::string_view name;
  std::unique_ptr<Scorer> (*make)(const Context& context, const Graph& graph, Span horizon);
};

/// decayed_walk: the walk model's decayed three-step weight WPP.
/// resource_allocation: the sum of 1 / degree over the common neighbors.
/// degree_product: d_i d_j.
const std::vector<Baseline>& baselines();

std::unique_ptr<Scorer> decayed_walk(const Context& context, const Graph& graph, Span horizon);

}  // namespace forelink
