#include "forecast/stories.h"

#include <algorithm>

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

// A directed target says itself what kinds of terms its rows are about.
Stories::Stories(const Target& target, const Query& query, const PairFilter& filter)
    : target_(&target),
      filter_(&filter),
      limits_broad_rows_(query.is_open() && !target.is_directed() && has_specific_pairs(target.graph())) {}

std::vector<TermId> Stories::stories_of(Pair pair) const {
  const SparsityPattern& papers = target_->graph().term_papers();
  auto bridges = target_->bridges(pair);
  for (const TermId term : {pair.a, pair.b}) {
    if (!filter_->is_named(term)) continue;
    std::erase_if(bridges, [&](TermId bridge) {
      return 2 * count_shared(papers.row(term), papers.row(bridge)) >= papers.row(term).size();
    });
  }
  return bridges;
}

std::optional<Filter> Stories::refusal(Pair pair) {
  if (rows_ == kSpreadRows || refused_ == kMostRefusals) return std::nullopt;
  const auto is_full = [&](TermId bridge) { return rows_by_bridge_[bridge] == kMostRowsPerStory; };
  if (std::ranges::any_of(stories_of(pair), is_full)) {
    ++refused_;
    return Filter::kCrowd;
  }
  if (limits_broad_rows_ && is_broad(target_->term(pair.a), target_->term(pair.b))) {
    ++broad_pairs_;
    if (broad_pairs_ > kMostRowsPerStory && broad_pairs_ <= kMostBroadPairs) return Filter::kCrowd;
  }
  return std::nullopt;
}

void Stories::accept(Pair pair) {
  if (rows_ == kSpreadRows) return;
  ++rows_;
  for (const TermId bridge : stories_of(pair)) ++rows_by_bridge_[bridge];
}

}  // namespace forelink
