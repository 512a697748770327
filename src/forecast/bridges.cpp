#include "forecast/bridges.h"

#include <algorithm>
#include <tuple>

#include "graph/weights.h"

namespace forelink {

BridgeFinder::BridgeFinder(const Context& context, const Graph& graph, const TermFlaws& flaws)
    : graph_(&graph), flaws_(&flaws), specificity_(link_specificity(LinkWeights(context, graph, Decay{}))) {
  const auto papers = graph.sum_over_links(context, std::vector<float>(graph.months().size(), 1));
  has_several_papers_.resize(papers.size());
  for (std::size_t entry = 0; entry < papers.size(); ++entry) has_several_papers_[entry] = papers[entry] > 1;
}

std::vector<BridgeFinder::Found> BridgeFinder::find(Pair pair, std::size_t sorted) const {
  const SparsityPattern& links = graph_->links();
  std::vector<Found> bridges;
  auto other = links.starts[pair.b];
  for (auto entry = links.starts[pair.a]; entry < links.starts[pair.a + 1]; ++entry) {
    while (other < links.starts[pair.b + 1] && links.columns[other] < links.columns[entry]) ++other;
    if (other < links.starts[pair.b + 1] && links.columns[other] == links.columns[entry])
      bridges.push_back({links.columns[entry], specificity_[entry] * specificity_[other],
                         has_several_papers_[entry] && has_several_papers_[other]});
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
  constexpr std::size_t kListed = 3;
  const auto found = find(pair, kListed);
  std::vector<TermId> terms(std::min(found.size(), kListed));
  for (std::size_t k = 0; k < terms.size(); ++k) terms[k] = found[k].term;
  return terms;
}

}  // namespace forelink
