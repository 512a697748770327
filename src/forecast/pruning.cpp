#include "forecast/pruning.h"

#include <algorithm>
#include <vector>

namespace forelink {
namespace {

constexpr std::size_t kRowsPerSampled = 40;
/// The sample keeps twice its share of the list, and at least 500 pairs, for a margin and a stable quantile.
constexpr std::size_t kFewestSampledPairs = 500;
constexpr std::size_t kDepth = 2;
/// One in 50 of the sample's best pairs is below the threshold. Most still share a tile that is scored.
constexpr std::size_t kPairsPerLost = 50;

}  // namespace

float pruning_threshold(const Context& context, const Graph& graph, const Scorer& scorer,
                        const TopSearch& search) {
  std::vector<TermId> sample;
  for (auto k = kRowsPerSampled / 2; k < search.rows.size(); k += kRowsPerSampled)
    sample.push_back(search.rows[k]);
  const std::size_t depth = std::max(kFewestSampledPairs, kDepth * search.count / kRowsPerSampled);
  const TopSearch in_sample{"Scoring a sample of the rows", sample, depth, search.order, search.is_wanted};
  std::vector<Pair> best;
  for (const ScoredPair& each : scorer.top_pairs(context, graph, in_sample)) best.push_back(each.pair);
  if (best.size() < depth) return 0;
  auto rough = rough_scores(context, scorer, best);
  std::ranges::sort(rough);
  return rough[rough.size() / kPairsPerLost];
}

}  // namespace forelink
