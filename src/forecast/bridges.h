#pragma once

#include <vector>

#include "forecast/filter.h"

namespace forelink {

/// Finds the terms that are linked to both of a pair. The graph and the flaws must outlive it.
class BridgeFinder {
 public:
  struct Found {
    TermId term = 0;
    /// The product of the two links' specificities. It is small for a term that is linked to everything.
    float specificity = 0;
  };

  BridgeFinder(const Context& context, const Graph& graph, const TermFlaws& flaws);

  /// Returns all bridges. The first `sorted` are ordered by specificity, generic terms and check tags last.
  [[nodiscard]] std::vector<Found> find(Pair pair, std::size_t sorted) const;

 private:
  const Graph* graph_;
  const TermFlaws* flaws_;
  std::vector<float> specificity_;
};

}  // namespace forelink
