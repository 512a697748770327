#include "models/walk/traits.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "graph/weights.h"

namespace forelink {
namespace {

enum Trait : std::uint8_t {
  kDegree,
  kLinksInUnit,
  kLinksInHorizon,
  kPapers,
  kPapersInUnit,
  kPapersInHorizon,
  kPapersInHorizonBefore,
  /// Papers that decay with a half-life of one horizon, weighted by their other terms and by the inverse.
  kCoMentions,
  kFocus,
  /// In horizons, and the only one that is no logarithm.
  kMeanAge,
};
static_assert(kMeanAge + 1 == kDistinctTraits);

/// A field's volume changes over time, and with it the counts. These are also given relative to the field.
constexpr std::array kCentered{kDegree, kPapersInHorizon, kCoMentions};

}  // namespace

Matrix term_traits(const Graph& graph, Span horizon) {
  const int units = horizon.units();
  const auto age_of = [&](Month month) { return (graph.cutoff() - month) / horizon.unit(); };
  const auto decays = decay_of_papers(graph, {horizon.unit(), static_cast<double>(units)});
  Matrix traits(graph.size(), kDistinctTraits + kCentered.size());
  for (TermId term = 0; term < graph.size(); ++term) {
    std::array<double, kDistinctTraits> sums{};
    const auto count = [&](Trait trait, bool applies) { sums[trait] += applies ? 1 : 0; };
    for (const Month month : graph.first_linked().subspan(graph.links().starts[term], graph.degree(term))) {
      count(kDegree, true);
      count(kLinksInUnit, age_of(month) < 1);
      count(kLinksInHorizon, age_of(month) < units);
    }
    for (const auto paper : graph.term_papers().row(term)) {
      const int age = age_of(graph.months()[paper]);
      const auto others = static_cast<double>(graph.paper_terms().row(paper).size() - 1);
      count(kPapers, true);
      count(kPapersInUnit, age < 1);
      count(kPapersInHorizon, age < units);
      count(kPapersInHorizonBefore, age >= units && age < 2 * units);
      sums[kCoMentions] += decays[paper] * others;
      sums[kFocus] += decays[paper] / std::max(1.0, others);
      sums[kMeanAge] += age;
    }
    for (std::size_t trait = 0; trait < kMeanAge; ++trait)
      traits(term, trait) = static_cast<float>(std::log1p(sums[trait]));
    traits(term, kMeanAge) = static_cast<float>(sums[kMeanAge] / sums[kPapers] / units);
  }
  for (std::size_t k = 0; k < kCentered.size(); ++k) {
    double mean = 0;
    for (TermId term = 0; term < graph.size(); ++term)
      mean += traits(term, kCentered[k]) / static_cast<double>(graph.size());
    for (TermId term = 0; term < graph.size(); ++term) {
      traits(term, kDistinctTraits + k) = static_cast<float>(traits(term, kCentered[k]) - mean);
    }
  }
  return traits;
}

}  // namespace forelink
