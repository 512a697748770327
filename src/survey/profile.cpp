#include "survey/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "compute/dense.h"
#include "explain/explain.h"
#include "forelink/error.h"

namespace forelink {

FORELINK_PACK(SimilarTerm, name, similarity)

namespace {

struct Tie {
  TermId partner = 0;
  std::size_t papers = 0;
  Month first = 0;
  Month last = 0;
};

std::vector<Tie> ties_of(const Graph& graph, TermId term) {
  std::vector<Tie> all(graph.size());
  for (const auto paper : graph.term_papers().row(term)) {
    for (const TermId other : graph.paper_terms().row(paper)) {
      ++all[other].papers;
      all[other].last = graph.months()[paper];
    }
  }
  std::vector<Tie> ties;
  for (auto entry = graph.links().starts[term]; entry < graph.links().starts[term + 1]; ++entry) {
    const TermId partner = graph.links().columns[entry];
    ties.push_back({partner, all[partner].papers, graph.first_linked()[entry], all[partner].last});
  }
  return ties;
}

/// Of two partners with the same merit, the one with fewer links comes first, since it says more.
template <typename Merit>
std::vector<Partner> best_ties(const Graph& graph, std::vector<Tie> ties, std::size_t most, Merit merit) {
  std::ranges::sort(ties, std::greater(), [&](const Tie& tie) { return std::pair(merit(tie), tie.partner); });
  std::vector<Partner> partners;
  for (const Tie& tie : std::span(ties).first(std::min(most, ties.size()))) {
    const Term& term = graph.term(tie.partner);
    partners.push_back({term.name, term.id, tie.papers, year_of(tie.first), year_of(tie.last)});
  }
  return partners;
}

std::vector<SimilarTerm> similar_to(const Context& context, const Forecaster& forecaster, TermId term,
                                    const PredictOptions& options) {
  const Matrix* embedding = forecaster.term_vectors(context);
  if (embedding == nullptr) return {};
  const Matrix& vectors = *embedding;
  const auto length = [&](TermId id) { return std::sqrt(dot(vectors.row(id), vectors.row(id))); };
  const TermFlaws& flaws = forecaster.target().flaws();
  std::vector<std::pair<float, TermId>> cosines;
  for (TermId other = 0; other < forecaster.graph.size(); ++other) {
    // A term with one or two papers resembles whatever is in them.
    const bool is_poor = says_little(flaws, other) || flaws.has(other, Filter::kThin);
    const float product = dot(vectors.row(term), vectors.row(other));
    if (other != term && product > 0 && (!is_poor || options.rank == Rank::kLikely))
      cosines.emplace_back(std::min(1.0F, product / (length(term) * length(other))), other);
  }
  std::ranges::sort(cosines, std::greater());
  std::vector<SimilarTerm> similar;
  for (const auto& [cosine, other] : std::span(cosines).first(std::min(options.top, cosines.size())))
    similar.push_back({forecaster.graph.term(other).name, cosine});
  return similar;
}

}  // namespace

Profile profile_of(const Context& context, const Store& store, const Forecaster& forecaster,
                   const PredictOptions& options) {
  if (!options.term || !options.group.empty()) throw UsageError("a profile is of one term. Name it.");
  const Graph& graph = forecaster.graph;
  const TermId term = forecaster.finder.with_texts(store).require(context, *options.term);
  auto ties = ties_of(graph, term);
  if (options.rank == Rank::kUseful)
    std::erase_if(ties,
                  [&](const Tie& tie) { return says_little(forecaster.target().flaws(), tie.partner); });
  return {
      summarize(graph, term), best_ties(graph, ties, options.top, [](const Tie& tie) { return tie.papers; }),
      best_ties(graph, ties, options.top, [](const Tie& tie) { return std::pair(tie.first, tie.papers); }),
      graph.cache().remember("similar",
                             fmt::format("{} {} {}", term, options.top, options.rank == Rank::kLikely),
                             [&] { return similar_to(context, forecaster, term, options); })};
}

}  // namespace forelink
