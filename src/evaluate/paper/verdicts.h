#pragma once

#include <limits>
#include <string>
#include <vector>

#include "forelink/paper_backtest.h"
#include "graph/sampled_split.h"
#include "models/scorer.h"

namespace forelink {

/// The score of a pair that a method cannot score, which ranks it last.
inline constexpr float kUnscored = std::numeric_limits<float>::lowest();

/// What one method says of the pairs of a `SampledSplit`.
struct Verdicts {
  std::vector<float> scores;
  /// A score above it is a yes, and one equal to it counts as `share_of_ties` of a yes.
  float threshold = 0;
  double share_of_ties = 0;
};

/// Computes the TRP paper's metrics for each of `kPairGroups`.
PaperRow judge(const std::string& model, const SampledSplit& split, const Verdicts& verdicts);

}  // namespace forelink
