#pragma once

#include <optional>

#include "forecast/background.h"
#include "forecast/drug_classes.h"
#include "forecast/filter.h"
#include "graph/subtypes.h"

namespace forelink {

/// Tells why a useful ranking leaves out a pair whose terms it admits. The graph must outlive it.
class PairFlaws {
 public:
  explicit PairFlaws(const Graph& graph) : graph_(&graph), subtypes_(graph), classes_(graph) {}

  /// Returns the first of the query's filters that the pair fails. `background` may be null.
  [[nodiscard]] std::optional<Filter> first(const Query& query, Pair pair,
                                            const Background* background) const;
  /// The same for a new term, whose partner may be new too and then has no number.
  [[nodiscard]] std::optional<Filter> first(const Query& query, const Term& new_term, const Term& partner,
                                            std::optional<TermId> partner_id,
                                            const Background* background) const;

 private:
  const Graph* graph_;
  Subtypes subtypes_;
  DrugClasses classes_;
};

}  // namespace forelink
