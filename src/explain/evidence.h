#pragma once

#include <span>
#include <vector>

#include "explain/quotes.h"
#include "explain/votes.h"
#include "forelink/explain.h"
#include "graph/graph.h"
#include "study/citations.h"

namespace forelink {

/// A paper of the corpus, and the two of its terms that are to be quoted, by their numbers in the corpus.
struct SharedPaper {
  std::uint32_t paper = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
};

/// Returns these papers of the corpus, each with the pair's terms.
std::vector<SharedPaper> papers_on(const Graph& graph, Pair pair, std::span<const std::uint32_t> numbers);

/// Reads and quotes papers. Their texts are tagged again, which also finds the sentences behind a heading.
class EvidenceFinder {
 public:
  EvidenceFinder(const Context& context, const Store& store, const Corpus& corpus, std::size_t most_cited)
      : context_(&context), corpus_(&corpus), most_cited_(most_cited), reader_(store) {}

  [[nodiscard]] bool has_texts() const { return reader_.has_texts(); }
  /// The papers ascend. A cited paper names its two terms in `through` unless they are among `expected`.
  Evidence of(std::vector<SharedPaper> papers, std::span<const std::uint32_t> expected);
  /// The evidence of all the papers that have both terms.
  Evidence of(const Graph& graph, Pair pair);

 private:
  ReadPaper read(Quoter& quoter, const SharedPaper& shared, const Citation& citation,
                 Pair in_dictionary) const;

  const Context* context_;
  const Corpus* corpus_;
  std::size_t most_cited_;
  CitationReader reader_;
};

}  // namespace forelink
