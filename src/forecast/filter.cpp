#include "forecast/filter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "base/message.h"
#include "base/text.h"
#include "forecast/stand_ins.h"
#include "terms/generic.h"

namespace forelink {
namespace {

constexpr std::size_t kTermsPerHub = 50;
constexpr std::size_t kExamples = 3;

/// The kind that the user means: "Drugs" is "drug".
std::string known_kind(const Graph& graph, const std::string& typed) {
  const auto kinds = kinds_in(graph);
  std::string folded = fold_case(trim(typed));
  if (kinds.contains(folded)) return folded;
  for (const auto& kind : kinds) {
    if (kind + "s" == folded) return kind;
  }
  if (kinds.empty()) {
    throw Error(
        message("<types> needs the terms' kinds, and the study knows none. Ingest a vocabulary that has MeSH "
                "tree numbers or a kind column, with <vocab>."));
  }
  throw Error(fmt::format("no term is of the kind '{}'. Choose from: {}.", typed, fmt::join(kinds, ", ")));
}

/// The terms that head a whole class of the graph's others, as "Blood Proteins" does.
std::vector<TermId> find_categories(const Graph& graph) {
  constexpr std::size_t kLeastMembers = 25;
  std::vector<std::pair<std::string_view, TermId>> places;
  for (TermId id = 0; id < graph.size(); ++id) {
    for (const auto& number : graph.term(id).tree_numbers) {
      if (is_mesh_tree_number(number)) places.emplace_back(number, id);
    }
  }
  std::ranges::sort(places);
  std::vector<TermId> categories;
  for (auto head = places.begin(); head != places.end(); ++head) {
    const auto is_below = [&](std::string_view number) {
      return number.starts_with(head->first) && number.substr(head->first.size()).starts_with('.');
    };
    std::set<TermId> members;
    for (auto each = head + 1;
         each != places.end() && is_below(each->first) && members.size() < kLeastMembers; ++each)
      members.insert(each->second);
    if (members.size() == kLeastMembers) categories.push_back(head->second);
  }
  return categories;
}

std::vector<TermId> find_hubs(const Graph& graph) {
  if (graph.size() < kTermsPerHub) return {};
  const auto papers = [&](TermId term) { return graph.term_papers().row(term).size(); };
  std::vector<TermId> order(graph.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), papers);
  const std::size_t count = (graph.size() + kTermsPerHub - 1) / kTermsPerHub;
  std::size_t with_ties = count;
  while (with_ties < order.size() && papers(order[with_ties]) == papers(order[count - 1])) ++with_ties;
  order.resize(with_ties <= 2 * count ? with_ties : count);
  return order;
}

}  // namespace

std::set<Filter> parse_filters(std::string_view list) {
  std::set<Filter> filters;
  for (const auto& name : split(fold_case(list), ',')) {
    const auto* found = std::ranges::find(kFilterNames, name);
    if (found == kFilterNames.end())
      throw UsageError(
          fmt::format("'{}' is not a filter. Choose from: {}.", name, fmt::join(kFilterNames, ", ")));
    filters.insert(static_cast<Filter>(found - kFilterNames.begin()));
  }
  return filters;
}

std::set<std::string> kinds_in(const Graph& graph) {
  std::set<std::string> kinds;
  for (TermId id = 0; id < graph.size(); ++id)
    kinds.insert(graph.term(id).kinds.begin(), graph.term(id).kinds.end());
  return kinds;
}

void add_fetched_topic(const Store& store, const Graph& graph, Query& query) {
  query.fetched = field_of_queries(store, graph);
  const bool names_terms = !query.terms.empty() || query.listed || !query.new_terms.empty();
  if (!query.field && !names_terms && query.applies(Filter::kField)) query.field = query.fetched;
}

TermFlaws::TermFlaws(const Graph& graph) {
  graph.cache().keep("flaws", [&] { find(graph); }, flaws_);
}

void TermFlaws::find(const Graph& graph) {
  flaws_.resize(graph.size());
  for (TermId id = 0; id < graph.size(); ++id) {
    // MICE is a gene.
    if (is_check_tag(graph.term(id).name) && std::ranges::count(graph.term(id).kinds, "gene") == 0) {
      flaws_[id] = bit(Filter::kCheckTags);
    } else if (is_generic(graph.term(id))) {
      flaws_[id] = bit(Filter::kGeneric);
    }
    if (graph.term_papers().row(id).size() < kFewestTermPapers) flaws_[id] |= bit(Filter::kThin);
  }
  for (const TermId category : find_categories(graph)) flaws_[category] |= bit(Filter::kGeneric);
  for (const TermId heading : find_stand_ins(graph)) flaws_[heading] |= bit(Filter::kGeneric);
  for (const TermId hub : find_hubs(graph)) flaws_[hub] |= bit(Filter::kHubs);
}

void Omissions::add(Filter filter, const Term& a, const Term* b) {
  Omission& omission = by_filter_[static_cast<std::size_t>(filter)];
  omission.filter = filter;
  if (filter == Filter::kGeneric && b != nullptr) ++omission.generic_pairs;
  if (++omission.count <= kExamples)
    omission.examples.push_back(b != nullptr ? a.name + " ~ " + b->name : a.name);
}

std::vector<Omission> Omissions::list() const {
  std::vector<Omission> some;
  std::ranges::copy_if(by_filter_, std::back_inserter(some),
                       [](const Omission& each) { return each.count > 0; });
  return some;
}

PairFilter::PairFilter(const Graph& graph, const TermFlaws& flaws, const Query& query, TermId new_terms)
    : term_papers_(query.rising ? &graph.term_papers() : nullptr) {
  if (query.rising && graph.min_papers() == 1)
    throw UsageError(
        message("<rising> ranks the pairs with fewer papers than <min-papers>, which must be 2 or more."));
  const bool has_terms = !query.terms.empty();
  const bool wants_partners = has_terms || query.listed || new_terms > 0;
  const std::uint8_t free_sides = wants_partners ? kSecondSide : kBothSides;
  sides_.assign(graph.size() + new_terms, query.types.empty() ? free_sides : 0);
  for (std::size_t k = 0; k < query.types.size(); ++k) {
    const std::string kind = known_kind(graph, query.types[k]);
    const std::uint8_t own = k == 0 ? kFirstSide : kSecondSide;
    for (TermId id = 0; id < graph.size(); ++id) {
      if (std::ranges::count(graph.term(id).kinds, kind) > 0)
        sides_[id] |= !wants_partners && query.types.size() == 2 ? own : free_sides;
    }
  }
  for (TermId id = graph.size(); id < sides_.size() && !has_terms; ++id) sides_[id] |= kFirstSide;
  for (const TermId id : query.listed.value_or(std::vector<TermId>()))
    sides_[id] |= has_terms ? kNamed : kNamed | kFirstSide;
  for (const TermId id : query.terms) sides_[id] = kNamed | kFirstSide;
  for (TermId id = 0; id < graph.size(); ++id) {
    if (is_named(id)) continue;
    if (has_terms && query.listed) exclude(id);
    if (query.keeps_to_field() && !query.field->has(id)) {
      // As with kinds, what lies outside a field that the user chose is no omission.
      if (query.within.empty() && admits(id)) omissions_.add(Filter::kField, graph.term(id));
      exclude(id);
    }
    for (const Filter flaw : {Filter::kCheckTags, Filter::kGeneric, Filter::kHubs, Filter::kThin}) {
      // The hubs of a field, or of a kind that was asked for, are what the user came for.
      if (flaw == Filter::kHubs && (query.keeps_to_field() || !query.types.empty())) continue;
      if (!admits(id) || !query.applies(flaw) || !flaws.has(id, flaw)) continue;
      omissions_.add(flaw, graph.term(id));
      exclude(id);
    }
  }
}

std::uint64_t PairFilter::hash() const {
  return hash_values(std::span(sides_), term_papers_ != nullptr ? 1 : 0);
}

Pair PairFilter::oriented(Pair pair) const {
  const bool in_order = (sides_[pair.a] & kFirstSide) != 0 && (sides_[pair.b] & kSecondSide) != 0;
  return in_order ? pair : Pair{pair.b, pair.a};
}

}  // namespace forelink
