#include "forecast/hindsight.h"

#include "base/text.h"
#include "forecast/default_cutoff.h"

namespace forelink {
namespace {

/// A new term has no key, so it goes by its id or its name.
std::optional<TermId> find_arrival(const Graph& graph, const Term& new_term) {
  const std::string name = fold_case(new_term.name);
  for (TermId id = 0; id < graph.size(); ++id) {
    const Term& term = graph.term(id);
    if ((!term.id.empty() && term.id == new_term.id) || fold_case(term.name) == name) return id;
  }
  return std::nullopt;
}

}  // namespace

Hindsight::Hindsight(const Context& context, const Store& store, const Target& past, Corpus later)
    : window_end_(past.graph().cutoff() + past.horizon().months),
      covers_window_(default_cutoff(store, later, "") >= window_end_) {
  later.min_papers = past.graph().min_papers();
  later_ = snapshot_of(context, store, std::move(later), kEndOfTime, past.horizon(), past.relation());
  for (TermId id = 0; id < past.size(); ++id)
    terms_.push_back(id < past.graph().size() ? later_.graph->find(past.graph().key(id))
                                              : find_arrival(*later_.graph, past.term(id)));
}

std::optional<Pair> Hindsight::find(Pair pair) const {
  const auto a = terms_[pair.a];
  const auto b = terms_[pair.b];
  return a && b ? std::optional(Pair{*a, *b}) : std::nullopt;
}

void Hindsight::mark(Pair pair, Hypothesis& row) const {
  if (const auto later = find(pair)) row.linked_in = target().since(*later);
  if (row.linked_in || covers_window_) row.came_true = row.linked_in && *row.linked_in <= window_end_;
}

}  // namespace forelink
