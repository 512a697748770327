#pragma once

#include <cstddef>
#include <map>

#include "forecast/bridges.h"
#include "forecast/filter.h"

namespace forelink {

/// Keeps one story from filling the first rows of a list. A story is the rows that list one bridge. Another
/// is that of the broad rows, which pair two medicines, have a whole class of them or an organ, or name no
/// substance or gene. The arguments must outlive it.
class Stories {
 public:
  Stories(const Graph& graph, const BridgeFinder& bridges, const Query& query, const PairFilter& filter);

  /// Counts the pair as the next row, unless one of its stories has its share of rows already.
  [[nodiscard]] bool try_add(Pair pair);

 private:
  /// Whether the bridge is in half the papers of a term that the user named, and so in most of its rows.
  [[nodiscard]] bool goes_with_named(TermId bridge, Pair pair) const;

  const Graph* graph_;
  const BridgeFinder* bridges_;
  const PairFilter* filter_;
  std::size_t rows_ = 0;
  std::size_t refused_ = 0;
  bool limits_broad_rows_;
  /// Counts the pairs of that story that became rows or were refused.
  std::size_t broad_pairs_ = 0;
  std::map<TermId, std::size_t> rows_by_bridge_;
};

}  // namespace forelink
