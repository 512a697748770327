#pragma once

#include "models/top_pairs.h"

namespace forelink {

/// Chooses `prune_below` for a search. It scores a sample of the rows exactly, and returns the rough score
/// that nearly all the sample's best pairs reach. With too small a sample it returns 0, which prunes nothing.
float pruning_threshold(const Context& context, const Graph& graph, const Scorer& scorer,
                        const TopSearch& search);

}  // namespace forelink
