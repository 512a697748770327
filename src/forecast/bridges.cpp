#include "forecast/bridges.h"

#include <algorithm>
#include <tuple>

#include "graph/weights.h"

namespace forelink {

BridgeFinder::BridgeFinder(const Context& context, const Graph& graph, const TermFlaws& flaws)
    : graph_(&graph), flaws_(&flaws) {
  const auto make = [&] {
    specificity_ = link_specificity(LinkWeights(context, graph, Decay{}));
    has_several_papers_.reserve(specificity_.size());
    for (const float papers : graph.sum_over_links(context, std::vector<float>(graph.months().size(), 1)))
      has_several_papers_.push_back(papers > 1 ? 1 : 0);
  };
  graph.cache().keep("bridges", make, specificity_, has_several_papers_);
}

std::vector<BridgeFinder::Found> BridgeFinder::find(Pair pair, std::size_t sorted) const {
  const SparsityPattern& links = graph_->links();
  std::vector<Found> bridges;
  auto other = links.starts[pair.b];
  for (auto entry = links.starts[pair.a]; entry < links.starts[pair.a + 1]; ++entry) {
    while (other < links.starts[pair.b + 1] && links.columns[other] < links.columns[entry]) ++other;
    if (other < links.starts[pair.b + 1] && links.columns[other] == links.columns[entry])
      bridges.push_back({links.columns[entry], specificity_[entry] * specificity_[other],
                         (has_several_papers_[entry] & has_several_papers_[other]) != 0});
  }
  const auto middle = bridges.begin() + static_cast<std::ptrdiff_t>(std::min(sorted, bridges.size()));
  std::ranges::partial_sort(bridges, middle, std::greater(), [&](const Found& each) {
    return std::tuple(
        !flaws_->has(each.term, Filter::kGeneric) && !flaws_->has(each.term, Filter::kCheckTags),
        each.is_corroborated, each.specificity, each.term);
  });
  return bridges;
}

std::vector<TermId> BridgeFinder::listed(Pair pair) const {
  const auto found = find(pair, kListedBridges);
  std::vector<TermId> terms(std::min(found.size(), kListedBridges));
  for (std::size_t k = 0; k < terms.size(); ++k) terms[k] = found[k].term;
  return terms;
}

}  // namespace forelink
