#include "rank/bridges.h"

#include <algorithm>

#include "graph/weights.h"

namespace forelink {

BridgeFinder::BridgeFinder(const Context& context, const Graph& graph)
    : graph_(&graph), specificity_(link_specificity(graph, LinkWeights(context, graph, Decay{}))) {}

std::vector<TermId> BridgeFinder::strongest(Pair pair, std::size_t count) const {
  const Pattern& links = graph_->links();
  std::vector<std::pair<float, TermId>> bridges;
  auto other = links.starts[pair.b];
  for (auto entry = links.starts[pair.a]; entry < links.starts[pair.a + 1]; ++entry) {
    while (other < links.starts[pair.b + 1] && links.columns[other] < links.columns[entry]) ++other;
    if (other < links.starts[pair.b + 1] && links.columns[other] == links.columns[entry]) {
      bridges.emplace_back(specificity_[entry] * specificity_[other], links.columns[entry]);
    }
  }
  std::vector<std::pair<float, TermId>> best(std::min(count, bridges.size()));
  std::ranges::partial_sort_copy(bridges, best, std::greater());
  std::vector<TermId> terms(best.size());
  std::ranges::transform(best, terms.begin(), &std::pair<float, TermId>::second);
  return terms;
}

}  // namespace forelink
