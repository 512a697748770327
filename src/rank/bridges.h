#pragma once

#include <vector>

#include "graph/graph.h"

namespace forelink {

/// Finds the terms that are linked to both of a pair.
class BridgeFinder {
 public:
  BridgeFinder(const Context& context, const Graph& graph);

  /// The strongest first: by the product of the two links' specificities, so that a term that is linked to
  /// everything comes last.
  [[nodiscard]] std::vector<TermId> strongest(Pair pair, std::size_t count) const;

 private:
  const Graph* graph_;
  std::vector<float> specificity_;
};

}  // namespace forelink
