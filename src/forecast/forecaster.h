#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "base/lazy.h"
#include "forecast/bridges.h"
#include "forecast/census.h"
#include "forecast/ranking.h"
#include "forecast/relations/likely_as.h"
#include "forecast/relations/relation_model.h"
#include "forecast/term_finder.h"
#include "forecast/train.h"
#include "forelink/forecast.h"
#include "models/model.h"
#include "models/placement/placer.h"
#include "study/stored_models.h"
#include "study/text_mentions.h"

namespace forelink {

/// Returns the stored model of that name and relation, or without a name the one trained last. If the study
/// has models only of other relations, or of shared papers, it returns the settings of the last, with no row.
/// Throws if nothing fits.
StoredModel choose_model(const Store& store, const ModelChoice& choice);

/// What a model's graph looked like one horizon earlier, with a scorer that knew no more.
struct Past {
  /// Without `by_model` the scorer is the untrained decayed walk. Throws `ShortHistory`.
  Past(const Context& context, const Graph& now, const ModelInfo& model, bool by_model);

  Graph graph;
  Ranker ranker;
  std::unique_ptr<Scorer> scorer;
};

/// The graph one horizon earlier, with what a term that was new then could borrow from it.
struct PastPlacer {
  /// Throws `ShortHistory`.
  PastPlacer(const Context& context, const Graph& now, const ModelInfo& model);

  Graph graph;
  Ranker ranker;
  Placer placer;
};

/// What all the study's papers made of the pairs of a past cut-off.
class Hindsight {
 public:
  Hindsight(const Context& context, const Store& store, const ModelInfo& model);
  /// Marks the row with when the terms with these keys were linked.
  void mark(const std::string& key_a, const std::string& key_b, Hypothesis& row) const;
  /// Returns the key of the term that later papers have under this id or name, or an empty one.
  [[nodiscard]] std::string key_of(const Term& new_term) const;

 private:
  Month window_end_;
  Corpus corpus_;
  Graph graph_;
  bool covers_window_;
};

/// A model with the graph that it was trained on, ready to score. Threads may share a constant one.
class Forecaster {
 public:
  /// Throws if the papers up to a stored model's cut-off are no longer those that it saw.
  Forecaster(const Context& context, const Store& store, const ModelChoice& choice);
  Forecaster(const Context& context, const Store& store, FreshModel source);
  Forecaster(const Forecaster&) = delete;
  Forecaster& operator=(const Forecaster&) = delete;

  [[nodiscard]] const Term& term(TermId id) const {
    return id < graph.size() ? graph.term(id) : new_terms[id - graph.size()];
  }
  [[nodiscard]] std::optional<TermId> find_new(std::string_view name) const;
  /// Returns when a pair of the graph was linked, or by the model of a relation first had that.
  [[nodiscard]] std::optional<Month> linked_since(Pair pair) const;
  /// Says why a pair of the graph is no candidate, or returns an empty text.
  [[nodiscard]] std::string objection(Pair pair) const;
  /// Whether rows are marked with what came true.
  [[nodiscard]] bool looks_back() const { return hindsight || (relation && relation->later); }
  /// Scores candidates, which may have new terms.
  [[nodiscard]] std::vector<float> score_pairs(const Context& context, std::span<const Pair> pairs) const;
  /// Returns the terms that a new term of the pair borrows from and that are linked to the other, the nearest
  /// first.
  [[nodiscard]] std::vector<TermId> lending_terms(Pair pair) const;
  [[nodiscard]] const Census& census(const Context& context) const {
    return stored_census ? *stored_census : fresh_census.get(context, graph, *scorer, ranker.order());
  }
  /// A candidate's row, without its rank.
  [[nodiscard]] Hypothesis describe(const ScoredPair& candidate) const;

  StoredModel model;
  Corpus corpus;
  Graph graph;
  TermFinder finder;
  Ranker ranker;
  const BridgeFinder& bridges;
  /// A forecaster has either a scorer of shared papers, or the model of a relation.
  std::unique_ptr<Scorer> scorer;
  std::unique_ptr<RelationModel> relation;
  Lazy<LikelyRelations> likely_relations;
  /// A hash of the model's numbers.
  std::uint64_t checksum = 0;
  /// Only with `as_of`.
  std::optional<Hindsight> hindsight;
  /// A stored model brings its census. Any other takes one when a rank is first asked for.
  std::optional<Census> stored_census;
  Lazy<Census> fresh_census;
  Lazy<UncountedMentions> uncounted;
  /// By the untrained walk, and by the model.
  std::array<Lazy<Past>, 2> pasts;
  /// Terms without links that have been placed, numbered after the graph's.
  std::vector<Term> new_terms;
  /// What identifies each of them in `hindsight`.
  std::vector<std::string> new_term_keys;
  std::vector<Message> new_term_warnings;
  /// Unless the scorer has placed the new terms itself, the placer has made one of `placed` for each.
  std::optional<Placer> placer;
  std::vector<PlacedTerm> placed;
  Lazy<PastPlacer> past_placer;
};

}  // namespace forelink
