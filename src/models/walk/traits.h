#pragma once

#include "graph/graph.h"

namespace forelink {

/// The traits after these repeat some of them less their mean, which leaves a gap between two terms as it is.
inline constexpr std::size_t kDistinctTraits = 10;

/// Terms by traits: how much each term is studied, and how that is changing.
Matrix term_traits(const Graph& graph, Span horizon);

}  // namespace forelink
