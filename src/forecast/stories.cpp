#include "forecast/stories.h"

#include <algorithm>
#include <array>

#include "terms/kinship.h"

namespace forelink {
namespace {

/// Later rows are not held to the limit, so that a long list neither runs dry nor slows down.
constexpr std::size_t kSpreadRows = 20;
constexpr std::size_t kMostRowsPerStory = 5;
/// After so many refusals the field has no other story, and searching on could take a sweep of every pair.
constexpr std::size_t kMostRefusals = 10'000;
/// Medicines in general are a wide story, so their limit gives way much sooner.
constexpr std::size_t kMostMedicinePairs = 100;

bool is_mostly_medicines(const Graph& graph) {
  std::size_t medicines = 0;
  for (TermId id = 0; id < graph.size(); ++id) medicines += is_medicine(graph.term(id)) ? 1 : 0;
  return 2 * medicines > graph.size();
}

bool is_about_medicines_in_general(const Term& a, const Term& b) {
  return (is_medicine(a) && is_medicine(b)) || is_drug_class(a) || is_drug_class(b);
}

}  // namespace

Stories::Stories(const Graph& graph, const BridgeFinder& bridges, const Query& query,
                 const PairFilter& filter)
    : graph_(&graph),
      bridges_(&bridges),
      filter_(&filter),
      limits_medicines_(query.is_open() && !is_mostly_medicines(graph)) {}

bool Stories::goes_with_named(TermId bridge, Pair pair) const {
  return std::ranges::any_of(std::array{pair.a, pair.b}, [&](TermId term) {
    const auto papers = graph_->term_papers().row(term);
    return filter_->is_named(term) &&
           2 * count_shared(papers, graph_->term_papers().row(bridge)) >= papers.size();
  });
}

bool Stories::try_add(Pair pair) {
  if (rows_ == kSpreadRows || refused_ == kMostRefusals) return true;
  auto listed = bridges_->listed(pair);
  std::erase_if(listed, [&](TermId bridge) { return goes_with_named(bridge, pair); });
  const auto is_full = [&](TermId bridge) { return rows_by_bridge_[bridge] == kMostRowsPerStory; };
  if (std::ranges::any_of(listed, is_full)) {
    ++refused_;
    return false;
  }
  if (limits_medicines_ && is_about_medicines_in_general(graph_->term(pair.a), graph_->term(pair.b))) {
    ++medicine_pairs_;
    if (medicine_pairs_ > kMostRowsPerStory && medicine_pairs_ <= kMostMedicinePairs) return false;
  }
  ++rows_;
  for (const TermId bridge : listed) ++rows_by_bridge_[bridge];
  return true;
}

}  // namespace forelink
