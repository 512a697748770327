#pragma once

#include <span>
#include <string>
#include <vector>

#include "forelink/explain.h"
#include "graph/graph.h"
#include "study/citations.h"
#include "terms/statements.h"

namespace forelink {

/// Turns a corpus's statements into what a reader sees, with their sources.
class SourceFinder {
 public:
  SourceFinder(const Store& store, const Corpus& corpus, std::size_t most_cited)
      : corpus_(&corpus), most_cited_(most_cited), reader_(store) {}

  /// The claims are of one relation, subject and object, and the oldest comes first.
  Stated of(std::span<const Claim> claims, const std::string& relation);

 private:
  const Corpus* corpus_;
  std::size_t most_cited_;
  CitationReader reader_;
};

/// Lists what has been stated of a term, the pair with the most statements first.
std::vector<Stated> statements_on(const Store& store, const Graph& graph, TermId id, std::size_t most);

}  // namespace forelink
