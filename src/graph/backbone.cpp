#include "graph/backbone.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "base/parallel.h"
#include "base/random.h"

namespace forelink {

std::size_t affordable_links(const Graph& graph, std::size_t entries) {
  if (graph.links().columns.size() <= entries) return 0;
  std::size_t low = 16;
  for (std::size_t high = graph.degree(0); low < high;) {
    const std::size_t middle = (low + high + 1) / 2;
    std::size_t kept = 0;
    for (TermId term = 0; term < graph.size(); ++term) kept += std::min(middle, graph.degree(term));
    // A link that only one of its terms keeps still has two entries.
    2 * kept <= entries ? low = middle : high = middle - 1;
  }
  return low;
}

Backbone::Backbone(const Context& context, const Graph& graph, Decay decay, std::size_t max_links)
    : links_(std::shared_ptr<void>(), &graph.links()) {
  if (max_links == 0 || graph.size() == 0 || graph.degree(0) <= max_links) return;
  const SparsityPattern& all = graph.links();
  const LinkWeights weights(context, graph, decay);
  // A link has the same strength from both ends. The low 32 bits break ties at random.
  const auto strength = [&](TermId term, std::size_t entry) {
    const auto [a, b] = Pair{term, all.columns[entry]}.sorted();
    const float value = weights.values[entry] / std::sqrt(weights.strengths[a] * weights.strengths[b]);
    return (std::uint64_t{std::bit_cast<std::uint32_t>(value)} << 32U) + (derive_seed(a, b) >> 32U);
  };

  std::vector<std::uint64_t> weakest(graph.size());
  parallel_blocks(context, graph.size(), 32, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::vector<std::uint64_t> row;
    for (auto term = static_cast<TermId>(begin); term < end && graph.degree(term) > max_links; ++term) {
      row.clear();
      for (auto entry = all.starts[term]; entry < all.starts[term + 1]; ++entry)
        row.push_back(strength(term, entry));
      std::ranges::nth_element(row, row.begin() + static_cast<std::ptrdiff_t>(max_links) - 1, std::greater());
      weakest[term] = row[max_links - 1];
    }
  });

  SparsityPattern kept;
  for (TermId term = 0; term < graph.size(); ++term) {
    for (auto entry = all.starts[term]; entry < all.starts[term + 1]; ++entry) {
      if (strength(term, entry) < std::min(weakest[term], weakest[all.columns[entry]])) continue;
      kept.columns.push_back(all.columns[entry]);
      graph_entries_.push_back(entry);
    }
    kept.end_row();
  }
  links_ = std::make_shared<const SparsityPattern>(std::move(kept));
}

LinkWeights Backbone::select(LinkWeights weights) const {
  if (graph_entries_.empty()) return weights;
  std::vector<float> values(graph_entries_.size());
  std::ranges::transform(graph_entries_, values.begin(),
                         [&](std::size_t entry) { return weights.values[entry]; });
  weights.values = std::move(values);
  weights.links = links_.get();
  return weights;
}

}  // namespace forelink
