#pragma once

#include "graph/graph.h"
#include "pu/logistic_line.h"

namespace forelink {

/// The probability of a link by the two terms' degrees alone: logit p = a + b log(d_i d_j / 2m), with m
/// links, fitted to the last horizon before the cut-off. The graph must outlive it.
class Popularity {
 public:
  Popularity(const Graph& graph, Span horizon);
  [[nodiscard]] double probability(Pair pair) const;

 private:
  const Graph* graph_;
  LogisticLine line_;
};

}  // namespace forelink
