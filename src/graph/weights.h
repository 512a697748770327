#pragma once

#include <limits>
#include <vector>

#include "graph/graph.h"

namespace forelink {

/// How a paper's weight falls with its age, which is counted in whole units back from the cut-off.
struct Decay {
  int unit_months = kMonthsPerYear;
  /// In units.
  double half_life = std::numeric_limits<double>::infinity();
  /// The `last_unit_share`. What that unit lacks is time that has not passed yet.
  double last_share = 1;
  /// A factor for each paper, or none.
  std::span<const float> damping = {};

  /// Of a paper from so many whole units back.
  [[nodiscard]] double age(int units) const {
    return units == 0 ? (last_share - 1) / 2 : units - 1 + last_share;
  }
};

/// The weight of each paper of the graph.
std::vector<float> decay_of_papers(const Graph& graph, Decay decay);

/// W, in which a paper with k terms adds its decay / (k - 1) to each of its links.
struct LinkWeights {
  LinkWeights(const Context& context, const Graph& graph, Decay decay);
  /// Every link at weight 1, so that the strengths are the degrees.
  explicit LinkWeights(const Graph& graph);

  /// The graph's links or some of them, and the weight of each.
  const Pattern* links;
  std::vector<float> values;
  /// W's row sums s, at least 0.001.
  std::vector<float> strengths;
  /// Their sum S.
  double total = 0;
};

/// For each link, log1p(W S / (s_i s_j)) log1p(10 W): large if it is both stronger than its terms'
/// popularity explains and backed by more than a passing mention.
std::vector<float> link_specificity(const LinkWeights& weights);

}  // namespace forelink
