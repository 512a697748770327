#include "forecast/pruning.h"

#include <algorithm>
#include <vector>

#include "base/parallel.h"

namespace forelink {
namespace {

constexpr std::size_t kRowsPerSampled = 40;
/// The sample's list goes deeper than its share of the wanted one, where pairs promise less. That is a
/// margin, and enough pairs for a quantile.
constexpr std::size_t kFewestSampledPairs = 500;
constexpr std::size_t kDepth = 2;
/// One in so many of the sample's best pairs falls below the result. Most of those are still scored, since
/// they share a tile with a pair that does not.
constexpr std::size_t kPairsPerLost = 50;

}  // namespace

float least_promise(const Context& context, const Graph& graph, const Scorer& scorer,
                    std::span<const TermId> rows, std::size_t count, RankOrder order,
                    const std::function<bool(const ScoredPair&)>& is_wanted) {
  std::vector<TermId> sample;
  for (auto k = kRowsPerSampled / 2; k < rows.size(); k += kRowsPerSampled) sample.push_back(rows[k]);
  const std::size_t depth = std::max(kFewestSampledPairs, kDepth * count / kRowsPerSampled);
  std::vector<TopPairs> tops(worker_count(context), TopPairs(depth, order));
  sweep_pairs(context, "Scoring a sample of the rows", graph, scorer, sample,
              [&](const ScoredTile& tile, std::size_t worker) { tops[worker].offer(tile, is_wanted); });
  for (const TopPairs& other : std::span(tops).subspan(1)) tops[0].merge(other);

  std::vector<Pair> best;
  for (const ScoredPair& each : tops[0].sorted()) best.push_back(each.pair);
  if (best.size() < depth) return 0;
  auto promises = promise_of_pairs(context, scorer, best);
  std::ranges::sort(promises);
  return promises[promises.size() / kPairsPerLost];
}

}  // namespace forelink
