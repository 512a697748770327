#include "api/forecaster.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forelink/error.h"
#include "models/model.h"
#include "study/load_corpus.h"

namespace forelink {

StoredModel choose_model(const Store& store, const std::optional<std::string>& name) {
  if (name) find_model(*name);
  for (auto& model : list_models(store)) {
    if (!name || model.info.name == *name) return std::move(model);
  }
  throw Error(fmt::format("{0} has no trained model{1}. Run: forelink train {0}{2}", store.name(),
                          name ? " named " + *name : "", name ? " --model " + *name : ""));
}

Forecaster::Forecaster(const Context& context, const Store& store, const std::optional<std::string>& name)
    : model(choose_model(store, name)),
      corpus(load_corpus(context, store, model.info.until, find_model(model.info.name).texts)),
      graph(context, corpus, model.info.until) {
  const ModelInfo& info = model.info;
  const Model& kind = find_model(info.name);
  const auto stale = [&](std::string_view cause) {
    return Error(fmt::format(
        "the {0} model in {1} is stale: {2}. Run: forelink train {1} --model {0} --until {3} --horizon {4}",
        info.name, store.name(), cause, format_cutoff(info.until), format_span(info.horizon)));
  };
  if (model.version != kind.version) throw stale("another version of Forelink trained it");
  if (model.fingerprint != graph.fingerprint()) {
    throw stale(fmt::format("the papers or terms up to {} have changed since it was trained",
                            format_cutoff(info.until)));
  }
  scorer = kind.make_scorer(context, graph, info.horizon, load_matrices(store, info.name));
  if (!scorer) throw stale("its numbers do not fit the study's terms");
}

std::optional<TermId> Forecaster::find_new(std::string_view name) const {
  const auto found = std::ranges::find(new_terms, fold_case(trim(name)),
                                       [](const Term& each) { return fold_case(each.name); });
  if (found == new_terms.end()) return std::nullopt;
  return graph.size() + static_cast<TermId>(found - new_terms.begin());
}

}  // namespace forelink
