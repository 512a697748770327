#pragma once

#include <memory>

#include "models/model.h"
#include "models/relation/scorer.h"

namespace forelink {

/// Raised whenever the stored models of relations must be trained again.
inline constexpr int kRelationModelVersion = 2;
/// The matrices of this version and the later ones are read alike, so their forecasts can be repeated.
inline constexpr int kOldestRepeatableRelationModel = 1;
/// A model needs so many pairs that gained the relation in the last horizon before the cut-off.
inline constexpr std::size_t kFewestNewPairs = 10;

/// Counts those pairs.
std::size_t recent_new_pairs(const StatementGraph& statements);

/// Learns which pairs gained the relation from past origins. Throws `ShortHistory` if too few did. Given one
/// of its baselines, it learns only what probability each of its scores stands for.
Trained train_relation(const Context& context, const StatementGraph& statements, std::uint64_t seed,
                       std::string_view baseline = "");

/// Returns null if the matrices do not fit the features.
std::unique_ptr<RelationScorer> make_relation_scorer(const Context& context, const RelationFeatures& features,
                                                     const Matrices& matrices);

}  // namespace forelink
