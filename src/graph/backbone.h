#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "graph/weights.h"

namespace forelink {

/// Walks cost terms times links, so by default they follow no more entries than this, two for each link.
inline constexpr std::size_t kMostWalkEntries = 8'000'000;

/// The most links that each term can keep if the backbone is to have at most so many entries, but at least
/// 16. Zero if the whole graph has no more than that.
std::size_t affordable_links(const Graph& graph, std::size_t entries);

/// The links that walks follow: those among the `max_links` strongest of either of their terms, by the
/// decayed W / sqrt(s_i s_j). With `max_links` zero it is the whole graph, which must outlive it.
class Backbone {
 public:
  Backbone(const Context& context, const Graph& graph, Decay decay, std::size_t max_links);

  /// Symmetric.
  [[nodiscard]] const std::shared_ptr<const Pattern>& links() const { return links_; }
  /// The weights of its own links. Each term's strength remains that of all its links.
  [[nodiscard]] LinkWeights select(LinkWeights weights) const;

 private:
  std::shared_ptr<const Pattern> links_;
  /// Of each entry, that in the graph.
  std::vector<std::size_t> sources_;
};

}  // namespace forelink
