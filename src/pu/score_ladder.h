#pragma once

#include <cstdint>
#include <vector>

#include "pu/metrics.h"

namespace forelink {

/// The distinct scores of the pairs that came true, against which all other scores are counted.
class ScoreLadder {
 public:
  explicit ScoreLadder(std::vector<float> hit_scores);

  /// Places alternate between gaps and rungs: 2k is below the k-th lowest score, and 2k + 1 is equal to it.
  [[nodiscard]] std::size_t places() const { return (2 * rungs_.size()) + 1; }
  [[nodiscard]] std::size_t place_of(float score) const;

  /// Exact, from the number of candidates, hits included, at each place. A tie counts half in the AUC, and
  /// in the average precision all tied pairs share the precision at the end of their tie.
  [[nodiscard]] RankMetrics metrics(const std::vector<std::uint64_t>& candidates_at) const;

 private:
  std::vector<float> rungs_;
  std::vector<std::uint64_t> hits_;
  /// The first rung for each value of a score's leading bits, which makes most searches a few steps long.
  std::vector<std::uint32_t> first_rung_;
};

}  // namespace forelink
