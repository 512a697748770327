#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "forelink/dates.h"
#include "graph/graph.h"

namespace forelink {

/// A weight for each paper: 1, unless its terms were all at once studied far beyond their share of the papers
/// until two units of time earlier. A burst of papers on a topic then counts as strong interest, but no more.
std::vector<float> damp_surges(const Graph& graph, Span horizon);

/// Takes out of `links`, which are sorted new links of `earlier`, those that only a surge made: each stays
/// with a probability of the square of its heaviest paper's weight in `graph`.
void drop_surge_links(const Graph& graph, std::span<const float> damping, const Graph& earlier,
                      std::uint64_t seed, std::vector<Pair>& links);

}  // namespace forelink
