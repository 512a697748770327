#pragma once

#include <string_view>
#include <vector>

#include "models/relation/term_words.h"

namespace forelink {

/// The kinds of evidence that an explanation tells apart.
enum class Ground : std::uint8_t { kOwnRelation, kRelatives, kOtherRelations, kCoMentions };
inline constexpr std::array<std::string_view, 4> kGroundNames{
    "this relation's statements on similar terms", "the vocabulary, and statements on relatives in it",
    "statements of other relations", "shared papers and shared neighbors"};

/// A product of sparse matrices that leads from the subjects to the objects. The feature of a pair is
/// log2(1 + scale * its entry).
struct Path {
  std::vector<Factor> factors;
  float scale = 1;
  Ground ground = Ground::kOwnRelation;
};
FORELINK_PACK(Path, factors, scale, ground)

/// Describes each pair of a subject and an object, by what was known at an origin. A pair's features are its
/// paths, its subject's traits and its object's traits. docs/relations.md gives the idea.
struct RelationFeatures {
  /// `era` counts the training's origins that are later than this one. As a trait, it takes up any drift, so
  /// that a forecast, whose era is zero, is calibrated on the latest origin. The statements must outlive the
  /// features.
  RelationFeatures(const Context& context, const StatementGraph& statement_graph, const TermWords& terms,
                   Month as_of, std::size_t era = 0);
  /// The features at the cut-off.
  RelationFeatures(const Context& context, const StatementGraph& statement_graph);

  [[nodiscard]] std::size_t count() const {
    return paths.size() + traits[kSubjects].columns() + traits[kObjects].columns();
  }
  /// The place of a side's first trait among the features.
  [[nodiscard]] std::size_t first_trait(Side side) const {
    return paths.size() + (side == kSubjects ? 0 : traits[kSubjects].columns());
  }
  /// The places of the recent three-step walk, and of the subject's and the object's recent statements.
  [[nodiscard]] std::array<std::size_t, 3> plain_features() const {
    return {0, first_trait(kSubjects), first_trait(kObjects)};
  }
  /// Counts the multiply-adds that one term's paths and scores take, roughly.
  [[nodiscard]] double work_per_term(Side side) const;

  const StatementGraph* statements;
  Month origin;
  std::vector<Path> paths;
  BySide<Matrix> traits;
  /// The pairs that have the target.
  Factor stated;
  /// For each term, the shares of the terms on its side that are most like it by the target, and of its
  /// relatives.
  BySide<Factor> alike;
  BySide<Factor> relatives;
  /// Each term's recent weight of the target's statements.
  BySide<std::vector<float>> activity;
};

}  // namespace forelink
