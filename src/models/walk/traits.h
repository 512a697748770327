#pragma once

#include <span>
#include <string>
#include <vector>

#include "graph/weights.h"

namespace forelink {

/// Two terms' traits enter a pair's features as their sum, and the first ten also as their difference.
inline constexpr std::size_t kDistinctTraits = 10;
/// The place of the logarithm of a term's degree, less the mean of all terms'.
inline constexpr std::size_t kRelativeDegreeTrait = kDistinctTraits + 4;
/// The last eight traits are flags for the `common_kinds`.
inline constexpr std::size_t kKindTraits = 8;

std::vector<std::string> common_kinds(const Graph& graph);

/// Returns a row for each term: how much and how lately it is studied, how much its neighbors are, and which
/// of the `kinds` it has. `profiles` weigh the neighbors. `recent` supplies the damping and the last unit's
/// share.
Matrix term_traits(const Graph& graph, Span horizon, const SparseMatrix& profiles,
                   std::span<const std::string> kinds, Decay recent);

}  // namespace forelink
