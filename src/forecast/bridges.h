#pragma once

#include <vector>

#include "forecast/filter.h"

namespace forelink {

/// Finds the terms that are linked to both of a pair. The graph and the flaws must outlive it.
class BridgeFinder {
 public:
  struct Found {
    TermId term = 0;
    /// The product of the two links' specificities, so that a term that is linked to everything has little.
    float specificity = 0;
  };

  BridgeFinder(const Context& context, const Graph& graph, const TermFlaws& flaws);

  /// All of them, of which the first `sorted` are the most specific, in order. Generic terms and check tags
  /// come after all others.
  [[nodiscard]] std::vector<Found> find(Pair pair, std::size_t sorted) const;

 private:
  const Graph* graph_;
  const TermFlaws* flaws_;
  std::vector<float> specificity_;
};

}  // namespace forelink
