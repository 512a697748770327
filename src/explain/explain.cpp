#include "explain/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "explain/near_misses.h"
#include "explain/packing.h"
#include "explain/typed_paths.h"
#include "forecast/history.h"
#include "forecast/named_together.h"
#include "forecast/targets/new_terms.h"
#include "forelink/error.h"
#include "study/abstracts.h"

namespace forelink {
namespace {

constexpr std::size_t kComparedBridges = 12;

void add_scores(const Context& context, const Forecaster& forecaster, Pair pair, bool with_rank,
                Explanation& out) {
  const TargetScores& scores = forecaster.scores();
  const TermId known = forecaster.graph.size();
  const ScoredPair own{scores.score(context, std::span(&pair, 1))[0], pair};
  out.hypothesis = forecaster.describe(own);
  const Partners row = std::move(scores.partners(context, std::span(&pair.a, 1))[0]);
  const ScoredPair in_row =
      row.at(0, static_cast<std::size_t>(std::ranges::find(row.partners, pair.b) - row.partners.begin()));
  out.rank_for_a = 1;
  for (std::size_t k = 0; k < row.partners.size(); ++k) {
    // The user's other new terms are no rivals.
    if (row.scores(0, k) == kNoCandidate || (row.partners[k] >= known && row.partners[k] != pair.b)) continue;
    ++out.candidates_for_a;
    out.rank_for_a += scores.order()(row.at(0, k), in_row) ? 1 : 0;
  }
  if (pair.sorted().b >= known) return;
  const TargetScores& model = forecaster.own_scores();
  if (with_rank && (model.stored_census || !model.is_costly(context)))
    std::tie(out.hypothesis.rank, out.rank_is_exact) =
        model.census(context).rank_of({own.score, model.target().key_of(pair)});
  out.drivers = model.drivers(context, pair);
  if (out.drivers.empty())
    out.drivers = {{"all but the terms' popularity", out.hypothesis.surprise.value_or(1)}};
  std::ranges::stable_sort(out.drivers, std::greater(),
                           [](const Driver& each) { return std::abs(std::log(each.factor)); });
}

TermSummary summarize_any(const Target& target, TermId id) {
  if (id < target.graph().size()) return summarize(target.graph(), id);
  const Term& term = target.term(id);
  return {term.name, term.id, term.kinds, term.description, 0, 0, {}};
}

/// A new term has no papers. Its bridges are its similar terms, with the papers that link them to the
/// partner.
void add_lenders(const Context& context, const Store& store, const NewTerms& target, Pair pair,
                 const ExplainOptions& options, Explanation& out) {
  const Graph& graph = target.graph();
  auto lenders = target.lenders(pair);
  out.all_bridges = lenders.size();
  lenders.resize(std::min(lenders.size(), options.bridges));
  const TermId partner = pair.sorted().a;
  EvidenceFinder finder(context, store, graph.corpus(), options.papers);
  for (const TermId lender : lenders) {
    Bridge& bridge = out.bridges.emplace_back();
    bridge.term = summarize(graph, lender);
    (partner == pair.a ? bridge.with_a : bridge.with_b) = finder.of(graph, {partner, lender});
  }
}

/// 2 for a link with a direction, 1 for one whose terms at least share a sentence, and otherwise 0.
int clarity_of(const Evidence& evidence) {
  if (evidence.has_majority()) return 2;
  return evidence.in_one_sentence > 0 ? 1 : 0;
}

/// Returns the best few bridges with their evidence. Among the most specific, those come first whose papers
/// say the most. A broad term is linked to everything and so explains nothing, and comes last.
std::vector<Bridge> best_bridges(const Target& target, Pair pair, std::vector<BridgeFinder::Found> found,
                                 std::size_t most, EvidenceFinder& finder) {
  const auto broad = std::ranges::stable_partition(found, [&](const BridgeFinder::Found& each) {
    return std::ranges::none_of(std::array{Filter::kHubs, Filter::kGeneric, Filter::kCheckTags},
                                [&](Filter flaw) { return target.flaws().has(each.term, flaw); });
  });
  const std::size_t compared =
      most > 0 && finder.has_texts() ? std::min(kComparedBridges, found.size() - broad.size()) : 0;
  const Graph& graph = target.graph();
  std::vector<Bridge> bridges;
  for (const auto& each : std::span(found).first(std::min(found.size(), std::max(most, compared))))
    bridges.push_back({summarize(graph, each.term), each.specificity, finder.of(graph, {pair.a, each.term}),
                       finder.of(graph, {pair.b, each.term})});
  std::ranges::stable_sort(std::span(bridges).first(compared), std::greater(), [](const Bridge& each) {
    const auto [weaker, stronger] = std::minmax({clarity_of(each.with_a), clarity_of(each.with_b)});
    return std::pair(weaker, stronger);
  });
  bridges.resize(std::min(bridges.size(), most));
  return bridges;
}

void add_bridges(const Context& context, const Store& store, const Forecaster& forecaster, Pair pair,
                 const ExplainOptions& options, Explanation& out) {
  const Graph& graph = forecaster.graph;
  auto found = forecaster.target().bridge_finder(context).find(pair, SIZE_MAX);
  out.all_bridges = found.size();
  // This reads the study too, so it comes before the finder begins its transaction.
  const SparsityPattern* uncounted =
      out.hypothesis.probability ? &uncounted_mentions_of(context, store, forecaster) : nullptr;
  EvidenceFinder finder(context, store, forecaster.corpus, options.papers);
  out.together = finder.of(graph, pair);
  out.bridges = best_bridges(forecaster.target(), pair, std::move(found), options.bridges, finder);
  if (uncounted != nullptr)
    out.near_misses = find_near_misses(forecaster.corpus, *uncounted, graph.corpus_term(pair.a),
                                       graph.corpus_term(pair.b), finder);
}

/// Adds the warnings, and for each new term of the pair where it was placed.
void add_remarks(const Context& context, const Target& target, Pair pair, Explanation& out) {
  const TermId known = target.graph().size();
  if (pair.sorted().b < known) {
    if (const auto topic = target.blind_spot(); topic == pair.a || topic == pair.b)
      context.warn(out.warnings.emplace_back(describe_topic(target.graph(), *topic)));
    return;
  }
  Forecast all;
  target.describe(context, all, false);
  out.warnings = all.warnings;
  for (const TermId term : {pair.a, pair.b}) {
    if (term >= known && !all.placements.empty()) out.placements.push_back(all.placements[term - known]);
  }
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
  const Target& target = forecaster.target();
  const auto find = [&](const std::string& name) {
    const auto added = target.find_new(name);
    return added ? *added : forecaster.finder.with_texts(store).require(context, name);
  };
  Pair pair{find(names.a), find(names.b)};
  if (pair.a == pair.b)
    throw Error(fmt::format("'{}' and '{}' are the same term, {}. Name two.", names.a, names.b,
                            target.term(pair.a).name));
  const auto* relation = dynamic_cast<const Relation*>(&target);
  if (relation != nullptr) pair = subject_and_object(context, *relation, pair);

  Explanation out;
  out.model = forecaster.model.info;
  out.candidates = target.counts().candidates;
  out.a = summarize_any(target, pair.a);
  out.b = summarize_any(target, pair.b);
  const auto gather = [&] {
    target.prepare(context);
    Hypothesis& row = out.hypothesis;
    std::tie(row.term_a, row.id_a, row.term_b, row.id_b) =
        std::tie(out.a.name, out.a.id, out.b.name, out.b.id);
    row.note = target.objection(pair);
    if (row.note.empty()) add_scores(context, forecaster, pair, options.with_rank, out);
    if (relation != nullptr) return add_statements(context, store, *relation, pair, options, out);
    if (pair.sorted().b < forecaster.graph.size())
      return add_bridges(context, store, forecaster, pair, options, out);
    add_lenders(context, store, dynamic_cast<const NewTerms&>(target), pair, options, out);
  };
  // What later papers made of the pair is no part of what is remembered.
  const Cache cache = forecaster.hindsight ? Cache() : forecaster.scores().cache;
  cache
      .slot_of(fmt::format("{} {} {} {} {} {}", pair.a, pair.b, options.bridges, options.papers,
                           options.with_rank, abstracts_version(store)))
      .keep("explanation", gather, out.hypothesis, out.rank_is_exact, out.rank_for_a, out.candidates_for_a,
            out.together, out.all_bridges, out.bridges, out.drivers, out.near_misses, out.statements,
            out.paths);
  out.looks_back = forecaster.hindsight && out.hypothesis.probability;
  add_remarks(context, target, pair, out);
  return out;
}

}  // namespace forelink
