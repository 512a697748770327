#pragma once

#include <optional>
#include <string>

#include "forelink/forecast.h"
#include "graph/graph.h"
#include "rank/filter.h"
#include "terms/term_index.h"

namespace forelink {

/// Finds what a user typed among the terms of a graph.
class TermFinder {
 public:
  TermFinder(const Corpus& corpus, const Graph& graph)
      : corpus_(&corpus), graph_(&graph), index_(corpus.terms) {}

  struct Found {
    /// Null if no single term of the corpus is meant.
    const Term* term = nullptr;
    /// Absent if it has no link either.
    std::optional<TermId> id;
  };

  [[nodiscard]] Found find(const std::string& text) const;
  /// Why `find` gave no id, with what to try instead.
  [[nodiscard]] std::string explain_failure(const std::string& text) const;

 private:
  [[nodiscard]] std::vector<std::uint32_t> matches(const std::string& text) const;

  const Corpus* corpus_;
  const Graph* graph_;
  TermIndex index_;
};

/// Throws if the options' term is not in the graph.
Query make_query(const Context& context, const Corpus& corpus, const Graph& graph,
                 const PredictOptions& options);

}  // namespace forelink
