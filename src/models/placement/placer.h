#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "models/placement/link_sources.h"

namespace forelink {

struct NearTerm {
  TermId term = 0;
  /// It is absent for a term that the user named.
  std::optional<float> similarity;
};

/// What is forecast for one term without links.
struct PlacedTerm {
  /// The logit of a link with each term of the graph.
  std::vector<float> scores;
  /// The terms that it borrows most from, the nearest first.
  std::vector<NearTerm> similar;
};

/// Forecasts the partners of a term that has no links, by those of similar terms. The number of times that it
/// meets a partner is Poisson, with a rate that is a weighted sum of the `LinkSource` strengths. The weights
/// are fitted to the terms that were first linked in the last two horizons. The graph must outlive it.
class Placer {
 public:
  using Weights = std::array<double, kLinkSources>;

  Placer(const Context& context, const Graph& graph, Span horizon);

  /// Goes by the term's text and by the terms in `like`, half each. Without a description or a vector, it
  /// takes their texts for its own.
  [[nodiscard]] PlacedTerm place(const Term& term, std::span<const TermId> like = {}) const;
  /// Returns the logit that two placed terms meet. Each stands in for the other's similar terms, as if those
  /// had one paper.
  [[nodiscard]] float score_between(const PlacedTerm& a, const PlacedTerm& b) const;

  [[nodiscard]] const Likeness& likeness() const { return likeness_; }
  [[nodiscard]] const Weights& weights() const { return weights_; }

 private:
  const Graph* graph_;
  Likeness likeness_;
  Weights weights_;
  LinkSources sources_;
};

/// Keeps the terms that have a description or a vector, if any has, and of those at most `most`, by lot.
std::vector<TermId> sample_of_described(const Graph& graph, std::vector<TermId> terms, std::size_t most);

}  // namespace forelink
