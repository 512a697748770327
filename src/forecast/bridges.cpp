#include "forecast/bridges.h"

#include <algorithm>
#include <tuple>

#include "graph/weights.h"

namespace forelink {

BridgeFinder::BridgeFinder(const Context& context, const Graph& graph, const TermFlaws& flaws)
    : graph_(&graph), flaws_(&flaws), specificity_(link_specificity(LinkWeights(context, graph, Decay{}))) {}

std::vector<BridgeFinder::Found> BridgeFinder::find(Pair pair, std::size_t sorted) const {
  const SparsityPattern& links = graph_->links();
  std::vector<Found> bridges;
  auto other = links.starts[pair.b];
  for (auto entry = links.starts[pair.a]; entry < links.starts[pair.a + 1]; ++entry) {
    while (other < links.starts[pair.b + 1] && links.columns[other] < links.columns[entry]) ++other;
    if (other < links.starts[pair.b + 1] && links.columns[other] == links.columns[entry])
      bridges.push_back({links.columns[entry], specificity_[entry] * specificity_[other]});
  }
  const auto middle = bridges.begin() + static_cast<std::ptrdiff_t>(std::min(sorted, bridges.size()));
  std::ranges::partial_sort(bridges, middle, std::greater(), [&](const Found& each) {
    return std::tuple(
        !flaws_->has(each.term, Filter::kGeneric) && !flaws_->has(each.term, Filter::kCheckTags),
        each.specificity, each.term);
  });
  return bridges;
}

}  // namespace forelink
