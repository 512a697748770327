#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "forelink/dates.h"
#include "graph/graph.h"

namespace forelink {

/// Weighs each paper by min(1, 4 / surge), so that a burst of papers on one topic does not dominate.
/// Its surge is the geometric mean over its terms of (observed papers + 2) / (expected papers + 2).
std::vector<float> damp_surges(const Graph& graph, Span horizon);

/// Thins out the links that only a burst made. `links` are the sorted new links of `earlier`. Each stays with
/// probability w^2, where w is the largest weight among its papers in `graph`.
void drop_surge_links(const Graph& graph, std::span<const float> damping, const Graph& earlier,
                      std::uint64_t seed, std::vector<Pair>& links);

}  // namespace forelink
