#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "models/relation/features.h"
#include "models/walk/examples.h"
#include "models/walk/network.h"
#include "pu/logistic_line.h"

namespace forelink {

/// The scores that need no training: the two terms' recent statements, and the recent three-step walk.
inline constexpr std::array<std::string_view, 2> kRelationBaselines{"popularity", "decayed_walk"};

/// One of those baselines, which is a weighted sum of a few features.
class PlainScore {
 public:
  PlainScore(const RelationFeatures& features, std::string_view name);

  /// Returns a network that applies the line to the sum.
  [[nodiscard]] Network network(LogisticLine line = {}) const;
  /// Returns the rising line that turns the sum into the logit of the examples' labels.
  [[nodiscard]] LogisticLine calibrate(const TrainingSet& examples) const;

 private:
  std::size_t inputs_;
  std::vector<std::pair<std::size_t, float>> weights_;
};

}  // namespace forelink
