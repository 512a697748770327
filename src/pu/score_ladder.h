#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pu/metrics.h"

namespace forelink {

/// Computes rank metrics without sorting all scores. The distinct scores of the positives are the rungs, and
/// every other score is counted on a rung or in a gap between two.
class ScoreLadder {
 public:
  explicit ScoreLadder(std::vector<float> hit_scores);

  /// Places alternate between gaps and rungs: 2k is below the k-th lowest score, and 2k + 1 is equal to it.
  [[nodiscard]] std::size_t places() const { return (2 * rungs_.size()) + 1; }
  [[nodiscard]] std::size_t place_of(float score) const;

  /// `candidates_at` counts the pairs at each place, positives included. The result is exact.
  [[nodiscard]] RankMetrics metrics(const std::vector<std::uint64_t>& candidates_at) const;
  /// The same from each thread's own counts.
  [[nodiscard]] RankMetrics metrics_of_threads(std::span<const std::vector<std::uint64_t>> counts) const;

 private:
  std::vector<float> rungs_;
  std::vector<std::uint64_t> hits_;
  /// The first rung for each value of a score's leading bits, which makes most searches a few steps long.
  std::vector<std::uint32_t> first_rung_;
};

}  // namespace forelink
