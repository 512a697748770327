#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "compute/matrix.h"
#include "graph/graph.h"
#include "graph/weights.h"

namespace forelink {

/// Two terms' traits enter a pair's features as their sum, and the first so many also as their gap.
inline constexpr std::size_t kDistinctTraits = 10;
/// So many traits, the last, tell the term's kinds.
inline constexpr std::size_t kKindTraits = 8;

/// The kinds that have a trait: the graph's most common ones.
std::vector<std::string> common_kinds(const Graph& graph);

/// Terms by traits: how much each term is studied, how that is changing for it and for its neighbors, and
/// which of the `kinds` it has. `profiles` weigh the neighbors.
Matrix term_traits(const Graph& graph, Span horizon, const SparseMatrix& profiles,
                   std::span<const std::string> kinds, std::span<const float> damping);

}  // namespace forelink
