#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "findings/passage.h"
#include "findings/weights.h"

namespace forelink {

/// From the strongest evidence on people to the weakest.
inline constexpr std::array<std::string_view, 5> kStudyTypes{"trial", "human", "animal", "cell", "review"};

/// Returns the one of `kStudyTypes` that the indexers' tags show, or nothing if they leave it open.
std::string_view indexed_type(std::span<const std::string> publication_types,
                              std::span<const std::string> headings);

/// A linear model for each of `kStudyTypes`, fitted to the papers that have an `indexed_type`.
struct TypeModel {
  static const TypeModel& built_in();
  static Clues clues_of(const Passage& passage);

  /// Returns the likeliest type, or nothing if it is unsure.
  [[nodiscard]] std::string_view type_of(const Passage& passage) const;

  std::array<Weights, kStudyTypes.size()> weights;
};

}  // namespace forelink
