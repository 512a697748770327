#pragma once

#include <vector>

#include "forecast/filter.h"

namespace forelink {

/// A row of a forecast lists so many bridges.
inline constexpr std::size_t kListedBridges = 3;

/// Finds the terms that are linked to both of a pair. The graph and the flaws must outlive it.
class BridgeFinder {
 public:
  struct Found {
    TermId term = 0;
    /// The product of the two links' specificities. It is small for a term that is linked to everything.
    float specificity = 0;
    /// Whether each of the two links rests on several papers.
    bool is_corroborated = false;
  };

  BridgeFinder(const Context& context, const Graph& graph, const TermFlaws& flaws);

  /// Returns all bridges. The first `sorted` are in order: generic terms and check tags come last, then those
  /// that rest on one paper, and otherwise the more specific comes first.
  [[nodiscard]] std::vector<Found> find(Pair pair, std::size_t sorted) const;
  /// Returns the best few, which a row of a forecast lists.
  [[nodiscard]] std::vector<TermId> listed(Pair pair) const;

 private:
  const Graph* graph_;
  const TermFlaws* flaws_;
  Floats specificity_;
  FlatArray<std::uint8_t> has_several_papers_;
};

}  // namespace forelink
