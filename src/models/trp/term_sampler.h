#pragma once

#include <span>
#include <vector>

#include "base/random.h"
#include "graph/graph.h"

namespace forelink {

/// In the forecast recipe, odds(a, b) = c * weight(a) * weight(b) * exp(logit). The weight is a term's links
/// plus a few, so that a term without any has a chance.
float popularity_weight(std::size_t links);

/// Draws terms in proportion to their `popularity_weight`.
class TermSampler {
 public:
  TermSampler(const SparsityPattern& links, std::vector<TermId> terms);

  [[nodiscard]] TermId draw(Random& random) const;
  [[nodiscard]] double total_weight() const { return running_sums_.back(); }

 private:
  std::vector<TermId> terms_;
  std::vector<double> running_sums_;
};

}  // namespace forelink
