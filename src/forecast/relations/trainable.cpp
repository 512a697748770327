#include "forecast/relations/trainable.h"

#include <algorithm>

#include "forecast/relations/likely_as.h"
#include "models/relation/relation.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"

namespace forelink {
namespace {

/// Adds to `names` those of `untrained` that have enough new pairs.
void add_trainable(const Store& store, const Graph& graph, Span horizon,
                   const std::vector<std::string>& untrained, std::vector<std::string>& names) {
  const Statements statements = statements_of(store, graph);
  std::vector<std::size_t> recent(statements.relations.size());
  for (const Claim& claim : statements.claims)
    recent[claim.relation] += statements.month_of(claim) > graph.cutoff() - horizon.months ? 1 : 0;
  for (const std::string& name : untrained) {
    const auto target = find_relation(statements, name);
    if (target && recent[*target] >= kFewestNewPairs &&
        recent_new_pairs({graph, statements, *target, horizon}) >= kFewestNewPairs)
      names.push_back(name);
  }
}

}  // namespace

std::vector<std::string> trainable_relations(const Context& context, const Store& store,
                                             const Forecaster& loaded) {
  std::vector<std::string> names;
  std::vector<std::string> untrained;
  for (const auto& [name, count] : count_statements(store))
    (choose_model(store, {.model = {}, .relation = name}).row != 0 ? names : untrained).push_back(name);
  if (untrained.empty()) return names;
  const ModelInfo model = choose_model(store, {.model = {}, .relation = untrained[0]}).info;
  if (loaded.graph.cutoff() == model.until && loaded.corpus.min_papers == 1) {
    add_trainable(store, loaded.graph, model.horizon, untrained, names);
  } else {
    const Corpus corpus = load_corpus(context, store, model.until);
    add_trainable(store, Graph(context, corpus, model.until), model.horizon, untrained, names);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace forelink
