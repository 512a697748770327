#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forelink/forecast.h"
#include "graph/graph.h"

namespace forelink {

/// Which candidates a user wants, and how many.
struct Query {
  std::optional<TermId> term;
  std::vector<std::string> kinds;
  std::size_t top = 0;
  Rank rank = Rank::kLikely;
  /// Whether a useful ranking limits the rows of a term.
  bool caps_rows = true;
};

/// For each term, whether it is among the 2% with the most papers. Terms tied with the last of those count
/// too, unless that would more than double them.
std::vector<bool> find_hubs(const Graph& graph);

/// The candidates that a query admits. The term that it asks about is always admitted.
class PairFilter {
 public:
  /// Throws if no term of the graph is of a kind that the query names.
  PairFilter(const Graph& graph, const Query& query);

  [[nodiscard]] bool admits(TermId term) const { return sides_[term] != 0; }
  [[nodiscard]] bool admits(Pair pair) const;
  /// An admitted pair with its terms in the order of the query's kinds.
  [[nodiscard]] Pair oriented(Pair pair) const;
  /// Admits the term no longer.
  void exclude(TermId term) { sides_[term] = 0; }

 private:
  const Graph* graph_;
  bool without_relatives_;
  /// A pair needs a term for each of two sides. Bits 0 and 1 say which a term can take.
  std::vector<std::uint8_t> sides_;
};

}  // namespace forelink
