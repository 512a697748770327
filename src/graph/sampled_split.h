#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.h"

namespace forelink {

/// A sampled test set: every link that a later graph adds, and 40 uniform unlinked partners for each of
/// its terms. Terms that the earlier graph lacks are numbered after its own.
struct SampledSplit {
  /// The earlier graph must outlive it.
  SampledSplit(const Graph& earlier, const Graph& later, std::uint64_t seed);

  [[nodiscard]] bool is_new(TermId term) const { return term >= graph->size(); }
  [[nodiscard]] TermId size() const { return graph->size() + static_cast<TermId>(new_terms.size()); }
  [[nodiscard]] const Term& term(TermId id) const {
    return is_new(id) ? new_terms[id - graph->size()] : graph->term(id);
  }

  const Graph* graph;
  std::vector<Term> new_terms;
  /// The pairs are sorted, with a < b, so that a pair has a new term exactly if `b` is new.
  std::vector<Pair> pairs;
  std::vector<std::uint8_t> labels;
};

}  // namespace forelink
