#pragma once

#include <memory>
#include <optional>
#include <string>

#include "forelink/forecast.h"
#include "models/scorer.h"
#include "study/stored_models.h"

namespace forelink {

/// The stored model of that name, or the one trained last. Throws if there is none.
StoredModel choose_model(const Store& store, const std::optional<std::string>& name);

/// A stored model with the graph that it was trained on, ready to score.
struct Forecaster {
  /// Throws if the papers up to the model's cut-off are no longer those that it saw.
  Forecaster(const Context& context, const Store& store, const std::optional<std::string>& name);
  Forecaster(const Forecaster&) = delete;
  Forecaster& operator=(const Forecaster&) = delete;

  [[nodiscard]] const Term& term(TermId id) const {
    return id < graph.size() ? graph.term(id) : new_terms[id - graph.size()];
  }
  [[nodiscard]] std::optional<TermId> find_new(std::string_view name) const;

  StoredModel model;
  Corpus corpus;
  Graph graph;
  std::unique_ptr<Scorer> scorer;
  /// Terms without links that the scorer has placed, numbered after the graph's.
  std::vector<Term> new_terms;
};

}  // namespace forelink
