#pragma once

#include "graph/graph.h"

namespace forelink {

/// Trains TRP's encoder alone, without labels, to tell links from random pairs (Hamilton et al. 2017).
/// Returns an embedding for each row of `features`. Rows beyond those of `links` are terms without links.
Matrix graph_sage(const Context& context, const SparsityPattern& links, const Matrix& features,
                  std::uint64_t seed);

}  // namespace forelink
