#pragma once

#include <vector>

#include "graph/graph.h"

namespace forelink {

/// The headings that are in the papers only because a newer substance was mapped to them. Until olanzapine
/// had a heading, its papers were indexed under Pirenzepine, and they still carry both.
std::vector<TermId> find_stand_ins(const Graph& graph);

}  // namespace forelink
