#include "forecast/census.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "base/text.h"

namespace forelink {
namespace {

constexpr std::size_t kBins = 8192;

/// The bins cover logits from -48 to 16. `kNoCandidate` falls in the first.
std::size_t bin_of(float score) {
  return static_cast<std::uint32_t>(std::min(std::max(0.0F, (score + 48) * 128), float{kBins - 1}));
}

}  // namespace

Census::Census(const Context& context, const Graph& graph, const Scorer& scorer, RankOrder order,
               std::size_t exact)
    : order_(order), histogram_(kBins) {
  std::vector<TermId> rows(graph.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<TopPairs> tops(worker_count(context), TopPairs(exact, order));
  std::vector<std::vector<std::uint64_t>> counts(tops.size(), histogram_);
  sweep_pairs(context, "Ranking " + counted(graph.candidate_count(), "pair"), graph, scorer, rows,
              [&](const ScoredTile& tile, std::size_t worker) {
                tops[worker].offer(tile, [](const ScoredPair&) { return true; });
                for (const float score : tile.scores) ++counts[worker][bin_of(score)];
              });
  for (const TopPairs& other : std::span(tops).subspan(1)) tops[0].merge(other);
  top_ = tops[0].sorted();
  for (const auto& own : counts) std::ranges::transform(histogram_, own, histogram_.begin(), std::plus());
  histogram_[0] = graph.candidate_count() - std::reduce(histogram_.begin() + 1, histogram_.end());
}

std::pair<std::uint64_t, bool> Census::rank_of(const ScoredPair& candidate) const {
  const auto found = std::ranges::lower_bound(top_, candidate, order_);
  if (found != top_.end()) return {static_cast<std::uint64_t>(found - top_.begin()) + 1, true};
  const auto from = std::span(histogram_).subspan(bin_of(candidate.score));
  return {std::max<std::uint64_t>(top_.size() + 1, std::reduce(from.begin(), from.end()) - (from[0] / 2)),
          false};
}

}  // namespace forelink
