#include "rank/ranking.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"

namespace forelink {
namespace {

/// The cap passes over many pairs, so it is given a pool well beyond the rows wanted.
std::size_t pool_size(std::size_t rows) {
  return std::clamp<std::size_t>(200 * rows, 20'000, std::max<std::size_t>(rows, 2'000'000));
}

/// The best `count` admitted candidates that are not among `taken`, which is sorted.
std::vector<ScoredPair> best_pairs(const Context& context, const Graph& graph, const Scorer& scorer,
                                   const PairFilter& filter, RankOrder order, std::size_t count,
                                   const std::vector<Pair>& taken) {
  std::vector<TermId> rows;
  for (TermId id = 0; id < graph.size(); ++id) {
    if (filter.admits(id)) rows.push_back(id);
  }
  std::vector<TopPairs> tops(worker_count(context), TopPairs(count, order));
  const auto is_wanted = [&](Pair pair) {
    return filter.admits(pair) && !std::ranges::binary_search(taken, pair);
  };
  sweep_pairs(context, "Ranking " + counted(graph.candidate_count(), "pair"), graph, scorer, rows,
              [&](const ScoredTile& tile, std::size_t worker) { tops[worker].offer(tile, is_wanted); });
  for (const TopPairs& other : std::span(tops).subspan(1)) tops[0].merge(other);
  return tops[0].sorted();
}

/// Takes pairs in order while both their terms have rows left. If the pool runs out, the next sweep
/// leaves out the terms that have none, so it goes on where this one stopped.
std::vector<ScoredPair> spread_pairs(const Context& context, const Graph& graph, const Scorer& scorer,
                                     PairFilter filter, RankOrder order, std::size_t top) {
  std::vector<ScoredPair> chosen;
  std::vector<Pair> taken;
  std::vector<int> rows_of(graph.size());
  for (bool more = true; more && chosen.size() < top;) {
    const std::size_t wanted = pool_size(top - chosen.size());
    const auto pool = best_pairs(context, graph, scorer, filter, order, wanted, taken);
    more = pool.size() == wanted;
    for (const ScoredPair& candidate : pool) {
      if (chosen.size() == top || !filter.admits(candidate.pair.a) || !filter.admits(candidate.pair.b))
        continue;
      chosen.push_back(candidate);
      taken.push_back(candidate.pair);
      for (const TermId term : {candidate.pair.a, candidate.pair.b}) {
        if (++rows_of[term] == kMostRowsPerTerm) filter.exclude(term);
      }
    }
    std::ranges::sort(taken);
  }
  return chosen;
}

}  // namespace

std::uint64_t pairs_to_score(const Graph& graph, const Query& query) {
  if (query.term) return graph.size();
  const PairFilter filter(graph, query);
  std::uint64_t pairs = 0;
  for (TermId id = 0; id < graph.size(); ++id) pairs += filter.admits(id) ? graph.size() - id - 1 : 0;
  return pairs;
}

std::vector<ScoredPair> rank_candidates(const Context& context, const Graph& graph, const Scorer& scorer,
                                        const Query& query, std::uint64_t seed) {
  const PairFilter filter(graph, query);
  const RankOrder order(seed);
  const auto top = static_cast<std::size_t>(std::min<std::uint64_t>(query.top, graph.candidate_count()));
  if (query.term) {
    TopPairs best(top, order);
    sweep_term(graph, scorer, *query.term, [&](const ScoredTile& tile, std::size_t) {
      best.offer(tile, [&](Pair pair) { return filter.admits(pair); });
    });
    return best.sorted();
  }
  auto ranked = query.rank == Rank::kUseful && query.caps_rows
                    ? spread_pairs(context, graph, scorer, filter, order, top)
                    : best_pairs(context, graph, scorer, filter, order, top, {});
  for (ScoredPair& each : ranked) each.pair = filter.oriented(each.pair);
  return ranked;
}

}  // namespace forelink
