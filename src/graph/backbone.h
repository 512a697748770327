#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "graph/weights.h"

namespace forelink {

/// Walks cost terms times links, so by default they follow no more entries than this, two for each link.
inline constexpr std::size_t kMostWalkEntries = 8'000'000;

/// Returns the largest `max_links`, but at least 16, at which the backbone has at most `entries` entries.
/// Returns zero if the whole graph fits.
std::size_t affordable_links(const Graph& graph, std::size_t entries);

/// The links that walks follow: those among the `max_links` strongest of either of their terms, by the
/// decayed W / sqrt(s_i s_j). With `max_links` zero it is the whole graph, which must outlive it.
class Backbone {
 public:
  Backbone(const Context& context, const Graph& graph, Decay decay, std::size_t max_links);

  [[nodiscard]] const std::shared_ptr<const SparsityPattern>& links() const { return links_; }
  /// Keeps the weights of the backbone's links. Each term's strength remains that of all its links.
  [[nodiscard]] LinkWeights select(LinkWeights weights) const;

 private:
  std::shared_ptr<const SparsityPattern> links_;
  std::vector<std::size_t> graph_entries_;
};

}  // namespace forelink
