#include "pu/score_ladder.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace forelink {
namespace {

constexpr unsigned kBucketBits = 20;

/// Ascends with the score. Adding zero makes -0 equal to 0.
std::size_t bucket_of(float score) {
  const auto bits = std::bit_cast<std::uint32_t>(score + 0.0F);
  return ((bits >> 31U) != 0 ? ~bits : bits | 0x80000000U) >> (32 - kBucketBits);
}

}  // namespace

ScoreLadder::ScoreLadder(std::vector<float> hit_scores) : first_rung_((std::size_t{1} << kBucketBits) + 1) {
  std::ranges::sort(hit_scores);
  for (const float score : hit_scores) {
    if (rungs_.empty() || rungs_.back() != score) {
      rungs_.push_back(score);
      hits_.push_back(0);
      ++first_rung_[bucket_of(score) + 1];
    }
    ++hits_.back();
  }
  std::partial_sum(first_rung_.begin(), first_rung_.end(), first_rung_.begin());
}

std::size_t ScoreLadder::place_of(float score) const {
  const std::size_t bucket = bucket_of(score);
  const auto end = rungs_.begin() + first_rung_[bucket + 1];
  const auto rung = std::lower_bound(rungs_.begin() + first_rung_[bucket], end, score);
  return (2 * static_cast<std::size_t>(rung - rungs_.begin())) + (rung != end && *rung == score ? 1 : 0);
}

RankMetrics ScoreLadder::metrics(const std::vector<std::uint64_t>& candidates_at) const {
  const auto total = [](const auto& counts) {
    return static_cast<double>(std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}));
  };
  const double all_hits = total(hits_);
  const double all_misses = total(candidates_at) - all_hits;
  double hits_so_far = 0;
  double seen = 0;
  RankMetrics metrics{0, 0};
  for (std::size_t rung = rungs_.size(); rung-- > 0;) {
    const auto hits = static_cast<double>(hits_[rung]);
    const auto tied = static_cast<double>(candidates_at[(2 * rung) + 1]);
    seen += static_cast<double>(candidates_at[(2 * rung) + 2]) + tied;
    hits_so_far += hits;
    const double misses_below = all_misses - (seen - hits_so_far);
    metrics.auc +=
        hits / all_hits * (all_misses > 0 ? (misses_below + ((tied - hits) / 2)) / all_misses : 0.5);
    metrics.average_precision += hits / all_hits * (hits_so_far / seen);
  }
  return metrics;
}

RankMetrics ScoreLadder::metrics_of_threads(std::span<const std::vector<std::uint64_t>> counts) const {
  std::vector<std::uint64_t> all(places());
  for (const auto& own : counts) std::ranges::transform(all, own, all.begin(), std::plus());
  return metrics(all);
}

}  // namespace forelink
