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
/// The broad rows are a wide story, so their limit gives way much sooner.
constexpr std::size_t kMostBroadPairs = 200;

/// Whether an experiment can give, block or measure it: one substance or gene, and no class of them.
bool is_agent(const Term& term) {
  return !is_drug_class(term) && std::ranges::any_of(term.kinds, [](const std::string& kind) {
    return kind == "drug" || kind == "chemical" || kind == "gene";
  });
}

/// MeSH's branch A holds the parts of the body, of which A11 is the cells and their parts.
bool is_organ(const Term& term) {
  return !term.tree_numbers.empty() && std::ranges::all_of(term.tree_numbers, [](const std::string& number) {
    return is_mesh_tree_number(number) && number[0] == 'A' && !number.starts_with("A11");
  });
}

/// The limit makes sense only where a fair share of the terms are agents, and most are not medicines.
bool has_specific_pairs(const Graph& graph) {
  std::size_t medicines = 0;
  std::size_t agents = 0;
  for (TermId id = 0; id < graph.size(); ++id) {
    medicines += is_medicine(graph.term(id)) ? 1 : 0;
    agents += is_agent(graph.term(id)) ? 1 : 0;
  }
  return 2 * medicines <= graph.size() && 10 * agents >= graph.size();
}

bool is_broad(const Term& a, const Term& b) {
  return (is_medicine(a) && is_medicine(b)) || is_drug_class(a) || is_drug_class(b) || is_organ(a) ||
         is_organ(b) || !(is_agent(a) || is_agent(b));
}

}  // namespace

Stories::Stories(const Graph& graph, const BridgeFinder& bridges, const Query& query,
                 const PairFilter& filter)
    : graph_(&graph),
      bridges_(&bridges),
      filter_(&filter),
      limits_broad_rows_(query.is_open() && has_specific_pairs(graph)) {}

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
  if (limits_broad_rows_ && is_broad(graph_->term(pair.a), graph_->term(pair.b))) {
    ++broad_pairs_;
    if (broad_pairs_ > kMostRowsPerStory && broad_pairs_ <= kMostBroadPairs) return false;
  }
  ++rows_;
  for (const TermId bridge : listed) ++rows_by_bridge_[bridge];
  return true;
}

}  // namespace forelink
