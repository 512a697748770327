#pragma once

#include "forecast/relations/relation_model.h"

namespace forelink {

/// A relation's statements at a past cut-off, with what came in the horizon after it.
struct PastRelation {
  /// Throws `ShortHistory` if no candidate gained the relation. The model is not loaded yet.
  PastRelation(const Context& context, const Store& store, const ModelInfo& settings);

  /// The candidates that gained it, sorted.
  [[nodiscard]] std::vector<Pair> hits() const;

  Corpus corpus;
  Graph graph;
  RelationModel model;
  LaterStatements later;
};

/// Trains what a forecast of the relation shows, by `unless_beaten`.
Trained train_unless_beaten(const Context& context, const Store& store, const StatementGraph& statements,
                            std::uint64_t seed);

}  // namespace forelink
