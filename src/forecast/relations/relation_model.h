#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "forecast/train.h"
#include "models/relation/relation.h"

namespace forelink {

/// Returns the number of the relation with this name.
std::optional<std::uint32_t> find_relation(const Statements& statements, const std::string& name);
/// The same, but it throws, with the known ones, if there is none.
std::uint32_t require_relation(const Store& store, const Statements& statements, const std::string& name,
                               std::optional<Month> until);

/// Throws for settings that the model of a relation does not have.
void check_relation_settings(const TrainOptions& options);

FreshModel train_relation_model(const Context& context, const Store& store, const TrainOptions& options);

/// The version that the model would have if it were trained now.
inline int current_version(const ModelInfo& model) {
  return model.relation.empty() ? find_model(model.name).version : kRelationModelVersion;
}

/// The fingerprint that a stored model would have on this graph of the corpus. It is zero if the corpus has
/// no statement of the model's relation.
std::uint64_t fingerprint_for(const Store& store, const Corpus& corpus, const Graph& graph,
                              const ModelInfo& model);

/// What a study's later papers stated of the candidates of a cut-off.
class LaterStatements {
 public:
  /// Reads the papers up to `until`.
  LaterStatements(const Context& context, const Store& store, const StatementGraph& past, Month until);

  struct Gain {
    Month first = 0;
    /// The statements within the horizon.
    std::size_t statements = 0;
  };
  /// The candidates that gained the relation, by their places.
  std::map<Pair, Gain> gains;
  /// All the relation's statements within the horizon, new terms' included.
  std::size_t in_window = 0;
  /// The last date with a real volume of the papers that were read.
  Month last_month = 0;
};

/// The model of a relation, with the statements that it saw. The graph must outlive it.
class RelationModel {
 public:
  RelationModel(const Store& store, const Corpus& corpus, const Graph& graph, const ModelInfo& model);
  RelationModel(const RelationModel&) = delete;
  RelationModel& operator=(const RelationModel&) = delete;

  /// Returns false if the matrices do not fit.
  bool load(const Context& context, const Matrices& matrices);
  [[nodiscard]] const RelationScorer& scorer() const { return scorer_.value(); }
  /// The chance of a pair of places by their recent statements alone.
  [[nodiscard]] double by_popularity(Pair ends) const;

  // These take a subject and an object by their numbers in the graph.

  /// Says why the pair is no candidate, or returns an empty text.
  [[nodiscard]] std::string objection(Pair terms) const;
  [[nodiscard]] std::vector<float> score_pairs(const Context& context,
                                               std::span<const Pair> candidates) const;
  /// Gives a candidate's row its surprise, papers, bridges and outcome.
  void describe(Pair terms, Hypothesis& row) const;

  StatementGraph statements;
  /// Only for a forecast from a past cut-off.
  std::optional<LaterStatements> later;

 private:
  std::optional<RelationScorer> scorer_;
  /// The last window's new pairs, over the sum of the products of the terms' activities.
  double pairs_per_activity_ = 0;
};

}  // namespace forelink
