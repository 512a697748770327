#pragma once

#include <cstddef>
#include <map>

#include "forecast/target.h"

namespace forelink {

/// Keeps one story from filling the first rows of a list. A story is the rows that list one bridge. Another
/// is that of the broad rows, which pair two medicines, have a whole class of them or an organ, or name no
/// substance or gene. The arguments must outlive it.
class Stories : public RowFilter {
 public:
  Stories(const Target& target, const Query& query, const PairFilter& filter);

  /// Refuses the pair if one of its stories has its share of rows already.
  std::optional<Filter> refusal(Pair pair) override;
  void accept(Pair pair) override;

 private:
  /// Leaves out a bridge that is in half the papers of a term that the user named, and so in most of its
  /// rows.
  [[nodiscard]] std::vector<TermId> stories_of(Pair pair) const;

  const Target* target_;
  const PairFilter* filter_;
  std::size_t rows_ = 0;
  std::size_t refused_ = 0;
  bool limits_broad_rows_;
  /// Counts the pairs of that story that became rows or were refused.
  std::size_t broad_pairs_ = 0;
  std::map<TermId, std::size_t> rows_by_bridge_;
};

}  // namespace forelink
