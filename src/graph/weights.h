#pragma once

#include <limits>
#include <vector>

#include "graph/graph.h"

namespace forelink {

/// Describes how a paper's weight falls with its age, which is counted in whole units back from the cut-off.
struct Decay {
  int unit_months = kMonthsPerYear;
  double half_life_units = std::numeric_limits<double>::infinity();
  /// This is the `last_unit_share`. An incomplete last unit makes all papers that much younger.
  double last_share = 1;
  /// This is empty, or holds each paper's weight from `damp_surges`.
  std::span<const float> damping = {};

  /// Returns the age of a paper that lies `units` whole units before the cut-off.
  [[nodiscard]] double age(int units) const {
    return units == 0 ? (last_share - 1) / 2 : units - 1 + last_share;
  }
};

/// The decay that defines "recent", for links and for a field's pace: a half-life of 0.6 horizons.
inline Decay recent_decay(Span horizon, double last_share = 1, std::span<const float> damping = {}) {
  return {horizon.unit(), 0.6 * horizon.units(), last_share, damping};
}

std::vector<float> decay_of_papers(const Graph& graph, Decay decay);

/// The weight matrix W, in which a paper with k terms adds its decay / (k - 1) to each of its links.
struct LinkWeights {
  LinkWeights(const Context& context, const Graph& graph, Decay decay);
  /// Gives every link a weight of 1, so that the strengths are the degrees.
  explicit LinkWeights(const Graph& graph);

  /// The graph's links or some of them, and the weight of each.
  const SparsityPattern* links;
  std::vector<float> values;
  /// The strengths s are W's row sums, but at least 0.001. `total` is their sum S.
  std::vector<float> strengths;
  double total = 0;
};

/// For each link, log1p(W S / (s_i s_j)) log1p(10 W): large if it is both stronger than its terms'
/// popularity explains and backed by more than a passing mention.
Floats link_specificity(const LinkWeights& weights);

}  // namespace forelink
