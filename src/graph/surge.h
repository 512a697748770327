#pragma once

#include <vector>

#include "forelink/dates.h"
#include "graph/graph.h"

namespace forelink {

/// A weight for each paper: 1, unless its terms were all at once studied far beyond their share of the papers
/// one horizon earlier. A burst of papers on a topic then counts as strong interest, but no more.
std::vector<float> damp_surges(const Graph& graph, Span horizon);

}  // namespace forelink
