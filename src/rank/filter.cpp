#include "rank/filter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/text.h"
#include "forelink/error.h"

namespace forelink {
namespace {

constexpr std::size_t kTermsPerHub = 50;
constexpr std::uint8_t kFirstSide = 1;
constexpr std::uint8_t kSecondSide = 2;
constexpr std::uint8_t kBothSides = 3;

/// The kind that the user means: "Drugs" is "drug".
std::string known_kind(const Graph& graph, const std::string& typed) {
  std::set<std::string> kinds;
  for (TermId id = 0; id < graph.size(); ++id)
    kinds.insert(graph.term(id).kinds.begin(), graph.term(id).kinds.end());
  std::string folded = fold_case(trim(typed));
  if (kinds.contains(folded)) return folded;
  for (const auto& kind : kinds) {
    if (kind + "s" == folded) return kind;
  }
  if (kinds.empty()) {
    throw Error(
        "--types needs the terms' kinds, and the study knows none. Ingest a vocabulary that has MeSH tree "
        "numbers or a kind column, with --vocab.");
  }
  throw Error(fmt::format("no term is of the kind '{}'. Choose from: {}.", typed, fmt::join(kinds, ", ")));
}

}  // namespace

std::vector<bool> find_hubs(const Graph& graph) {
  std::vector<bool> hubs(graph.size());
  if (graph.size() < kTermsPerHub) return hubs;
  const auto papers = [&](TermId term) { return graph.term_papers().row(term).size(); };
  std::vector<TermId> order(graph.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), papers);
  const std::size_t count = (graph.size() + kTermsPerHub - 1) / kTermsPerHub;
  std::size_t with_ties = count;
  while (with_ties < order.size() && papers(order[with_ties]) == papers(order[count - 1])) ++with_ties;
  for (std::size_t k = 0; k < (with_ties <= 2 * count ? with_ties : count); ++k) hubs[order[k]] = true;
  return hubs;
}

PairFilter::PairFilter(const Graph& graph, const Query& query)
    : graph_(&graph),
      without_relatives_(query.rank == Rank::kUseful),
      sides_(graph.size(), query.kinds.empty() ? kBothSides : 0) {
  for (std::size_t k = 0; k < query.kinds.size(); ++k) {
    const std::string kind = known_kind(graph, query.kinds[k]);
    std::uint8_t side = kBothSides;
    if (!query.term && query.kinds.size() == 2) side = k == 0 ? kFirstSide : kSecondSide;
    for (TermId id = 0; id < graph.size(); ++id) {
      if (std::ranges::count(graph.term(id).kinds, kind) > 0) sides_[id] |= side;
    }
  }
  if (query.rank == Rank::kUseful) {
    const auto hubs = find_hubs(graph);
    for (TermId id = 0; id < graph.size(); ++id) {
      if (hubs[id]) exclude(id);
    }
  }
  if (query.term) sides_[*query.term] = kBothSides;
}

bool PairFilter::admits(Pair pair) const {
  return admits(pair.a) && admits(pair.b) && (sides_[pair.a] | sides_[pair.b]) == kBothSides &&
         !(without_relatives_ && are_tree_relatives(graph_->term(pair.a), graph_->term(pair.b)));
}

Pair PairFilter::oriented(Pair pair) const {
  const bool in_order = (sides_[pair.a] & kFirstSide) != 0 && (sides_[pair.b] & kSecondSide) != 0;
  return in_order ? pair : Pair{pair.b, pair.a};
}

}  // namespace forelink
