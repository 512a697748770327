#pragma once

#include <vector>

#include "forelink/explain.h"
#include "graph/graph.h"
#include "study/citations.h"
#include "terms/tagging/tagger.h"

namespace forelink {

/// Reads and quotes the papers that link a few terms. Their texts are tagged again, which also finds the
/// sentences behind a heading.
class EvidenceFinder {
 public:
  EvidenceFinder(const Store& store, const Graph& graph, std::vector<TermId> terms, std::size_t most_cited);
  /// Returns the evidence for two of the terms, which are given by their indices in the constructor's list.
  Evidence of(std::uint32_t a, std::uint32_t b);

 private:
  const Graph* graph_;
  std::vector<TermId> terms_;
  std::size_t most_cited_;
  CitationReader reader_;
  Dictionary dictionary_;
  Tagger tagger_;
};

}  // namespace forelink
