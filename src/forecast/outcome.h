#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "models/scorer.h"

namespace forelink {

/// What became of a target's candidates within the horizon. Both lists are sorted.
struct Outcome {
  std::vector<Pair> new_links;
  /// These are the new links that reached `kStrongLinkPapers` papers.
  std::vector<Pair> strong_links = {};
  /// Whether a pair is a subject and an object. Otherwise the lists have a < b.
  bool is_directed = false;
  /// The window's papers with two terms or more, or its statements of the relation.
  std::size_t volume = 0;
};
FORELINK_PACK(Outcome, new_links, strong_links, is_directed, volume)

/// How some rows fared.
struct Verdict {
  std::size_t listed = 0;
  std::size_t came_true = 0;
  std::size_t strong = 0;
};

inline Verdict sum_of(std::span<const Verdict> verdicts) {
  Verdict sum;
  for (const Verdict& each : verdicts)
    sum = {sum.listed + each.listed, sum.came_true + each.came_true, sum.strong + each.strong};
  return sum;
}

/// Counts the rows that came true. Every backtest and track record counts by this.
inline Verdict judge(std::span<const ScoredPair> rows, const Outcome& outcome) {
  Verdict verdict{rows.size()};
  for (const ScoredPair& row : rows) {
    const Pair pair = outcome.is_directed ? row.pair : row.pair.sorted();
    verdict.came_true += std::ranges::binary_search(outcome.new_links, pair) ? 1 : 0;
    verdict.strong += std::ranges::binary_search(outcome.strong_links, pair) ? 1 : 0;
  }
  return verdict;
}

}  // namespace forelink
