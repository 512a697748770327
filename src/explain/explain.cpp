#include "explain/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "explain/near_misses.h"
#include "forecast/history.h"
#include "forelink/error.h"

namespace forelink {
namespace {

void add_scores(const Context& context, const Forecaster& forecaster, Pair pair, bool with_rank,
                Explanation& out) {
  const Graph& graph = forecaster.graph;
  const Scorer& scorer = *forecaster.scorer;
  const ScoredPair own{scorer.score_pairs(context, std::span(&pair, 1))[0], pair};
  out.hypothesis = forecaster.describe(own);
  const Matrix scores = score_rows(context, graph, scorer, std::span(&pair.a, 1));
  out.candidates_for_a = graph.size() - 1 - graph.degree(pair.a);
  out.rank_for_a = 1;
  for (TermId other = 0; other < graph.size(); ++other)
    out.rank_for_a +=
        forecaster.ranker.order()({scores(0, other), {pair.a, other}}, {scores(0, pair.b), pair}) ? 1 : 0;
  if (with_rank && !scorer.is_costly()) {
    const auto [rank, is_exact] =
        forecaster.census.get(context, graph, scorer, forecaster.ranker.order()).rank_of(own);
    out.hypothesis.rank = rank;
    out.rank_is_exact = is_exact;
  }
  out.drivers = scorer.drivers(pair);
  if (out.drivers.empty())
    out.drivers = {{"all but the terms' popularity", out.hypothesis.surprise.value_or(1)}};
  std::ranges::stable_sort(out.drivers, std::greater(),
                           [](const Driver& each) { return std::abs(std::log(each.factor)); });
}

}  // namespace

TermSummary summarize(const Graph& graph, TermId id) {
  const Term& term = graph.term(id);
  TermSummary summary{
      term.name,        term.id, term.kinds,    term.description, graph.term_papers().row(id).size(),
      graph.degree(id), {},      term.spellings};
  for (const auto paper : graph.term_papers().row(id))
    ++summary.papers_by_year[year_of(graph.months()[paper])];
  return summary;
}

Explanation explain_pair(const Context& context, const Store& store, const Forecaster& forecaster,
                         const TermPair& names, const ExplainOptions& options) {
  const Graph& graph = forecaster.graph;
  const Pair pair{forecaster.finder.require(context, names.a), forecaster.finder.require(context, names.b)};
  if (pair.a == pair.b)
    throw Error(fmt::format("'{}' and '{}' are the same term, {}. Name two.", names.a, names.b,
                            graph.term(pair.a).name));
  Explanation out;
  out.model = forecaster.model.info;
  out.candidates = graph.candidate_count();
  out.a = summarize(graph, pair.a);
  out.b = summarize(graph, pair.b);
  if (const auto link = graph.link(pair.a, pair.b)) {
    Hypothesis& row = out.hypothesis;
    std::tie(row.term_a, row.id_a, row.term_b, row.id_b) =
        std::tie(out.a.name, out.a.id, out.b.name, out.b.id);
    row.note = fmt::format("already linked in {}", year_of(graph.first_linked()[*link]));
  } else {
    add_scores(context, forecaster, pair, options.with_rank, out);
    out.looks_back = forecaster.hindsight.has_value();
  }

  auto bridges = forecaster.bridges.find(pair, options.bridges);
  out.all_bridges = bridges.size();
  bridges.resize(std::min(bridges.size(), options.bridges));
  // This reads the study too, so it comes before the finder begins its transaction.
  const auto* uncounted =
      out.hypothesis.probability ? &forecaster.uncounted.get(context, store, forecaster.corpus) : nullptr;
  EvidenceFinder finder(store, forecaster.corpus, options.papers);
  const auto evidence = [&](TermId a, TermId b) {
    return finder.of(shared_papers(graph, a, b), std::array{graph.corpus_term(a), graph.corpus_term(b)});
  };
  out.together = evidence(pair.a, pair.b);
  for (const auto& bridge : bridges)
    out.bridges.push_back({summarize(graph, bridge.term), bridge.specificity, evidence(pair.a, bridge.term),
                           evidence(pair.b, bridge.term)});
  if (uncounted != nullptr)
    out.near_misses = find_near_misses(forecaster.corpus, *uncounted, graph.corpus_term(pair.a),
                                       graph.corpus_term(pair.b), finder);
  if (const auto topic = dominant_topic(graph); topic == pair.a || topic == pair.b)
    context.warn(out.warnings.emplace_back(describe_topic(graph, *topic)));
  return out;
}

}  // namespace forelink
