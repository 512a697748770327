#include "forecast/relations/relation_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "forecast/default_cutoff.h"
#include "forecast/history.h"
#include "forecast/relations/lenders.h"
#include "forecast/relations/past_relation.h"
#include "forelink/error.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"
#include "study/term_decisions.h"
#include "terms/relation_names.h"

namespace forelink {
namespace {

/// A term without recent statements still has about the chance of one with so many.
constexpr double kLeastActivity = 0.1;

StatementGraph graph_of_statements(const Store& store, const Corpus& corpus, const Graph& graph,
                                   const std::string& relation, Span horizon) {
  const Statements statements = load_statements(store, corpus);
  return {graph, statements, require_relation(store, statements, relation, graph.cutoff()), horizon};
}

}  // namespace

std::optional<std::uint32_t> find_relation(const Statements& statements, const std::string& name) {
  const auto found = std::ranges::find(statements.relations, relation_key(name), relation_key);
  if (found == statements.relations.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - statements.relations.begin());
}

std::uint32_t require_relation(const Store& store, const Statements& statements, const std::string& name,
                               std::optional<Month> until) {
  if (const auto found = find_relation(statements, name)) return *found;
  std::vector<std::string> known;
  for (const auto& [relation, count] : count_statements(store)) {
    known.push_back(fmt::format("{} ({})", relation, counted(count, "statement")));
    if (relation_key(relation) != relation_key(name)) continue;
    std::string remedy = "Add dated statements, or the papers that date their PMIDs, or use a later --until.";
    if (store.settings().terms_from == TermsFrom::kText)
      remedy = "With --terms-from text, a statement counts only if some text names its terms; use both.";
    throw ShortHistory(
        fmt::format("none of the {} of '{}' in {} has a date{} and two different terms. A model needs {} "
                    "pairs that gain the "
                    "relation within one horizon, and earlier statements on their terms. {}",
                    counted(count, "statement"), relation, store.name(),
                    until ? " up to " + format_cutoff(*until) : "", kFewestNewPairs, remedy));
  }
  if (known.empty()) {
    throw Error(
        fmt::format("unknown relation '{}': {} has no statements. Ingest a table with the columns subject, "
                    "relation, object and "
                    "year, papers with MeSH qualifiers, or trials.",
                    name, store.name()));
  }
  throw Error(fmt::format("unknown relation '{}'. Choose from: {}.", name, join(known, ", ")));
}

void check_relation_settings(const TrainOptions& options) {
  if (options.model != "walk")
    throw UsageError(
        fmt::format("only the walk model forecasts a relation. Leave out --model {}.", options.model));
  if (options.min_papers != 1 || options.max_links != 0)
    throw UsageError(
        "--min-papers, --rising and --max-links are about shared papers. Leave them out with --relation.");
}

FreshModel train_relation_model(const Context& context, const Store& store, const TrainOptions& options) {
  check_relation_settings(options);
  const std::uint64_t rules = term_rules(store);
  CorpusAtCutoff papers = load_to_cutoff(context, store, options.until, options.relation);
  Corpus& corpus = papers.corpus;
  const Month until = papers.until;
  Statements loaded = load_statements(store, corpus);
  const std::uint32_t target = require_relation(store, loaded, options.relation, until);
  require_links(store, corpus, options.until);
  const Span horizon = choose_horizon(store, corpus, options.horizon);
  const Graph graph(context, corpus, until);
  const StatementGraph statements(graph, std::exchange(loaded, {}), target, horizon);
  const std::string& name = statements.relations()[statements.target()];
  context.note(fmt::format("Training the model of '{}' with --until {}{} and --horizon {}{}, to forecast {}.",
                           name, format_cutoff(until), options.until ? "" : " (the default)",
                           format_span(horizon), options.horizon ? "" : " (the default)",
                           describe_window(until, horizon)));
  const auto in_unit = [&](int back) {
    return statements.statements_between(until - ((back + 1) * horizon.unit()),
                                         until - (back * horizon.unit()));
  };
  if (2 * in_unit(0) < in_unit(1)) {
    context.warn(
        fmt::format("{} has {} of '{}', against {} before. If it is incomplete, an earlier --until gives "
                    "truer figures.",
                    describe_window(until - horizon.unit(), {horizon.unit()}),
                    counted(in_unit(0), "statement"), name, grouped(in_unit(1))));
  }

  Trained trained = train_unless_beaten(context, store, statements, options.seed);
  ModelInfo info{
      options, options.model, until, horizon, corpus.months.size(), graph.size(), statements.stated_pairs()};
  info.relation = name;
  trained.add_to(info);
  return {{info, kRelationModelVersion, statements.fingerprint(), rules},
          std::move(corpus),
          std::move(trained.matrices)};
}

std::uint64_t fingerprint_for(const Store& store, const Corpus& corpus, const Graph& graph,
                              const ModelInfo& model) {
  if (model.relation.empty()) return graph.fingerprint();
  const Statements statements = load_statements(store, corpus);
  const auto target = find_relation(statements, model.relation);
  return target ? StatementGraph(graph, statements, *target, model.horizon).fingerprint() : 0;
}

LaterStatements::LaterStatements(const Context& context, const Store& store, const StatementGraph& past,
                                 Month until) {
  const Graph& graph = past.graph();
  const Corpus corpus = load_outcome(context, store, graph.cutoff(), until);
  const Statements statements = load_statements(store, corpus);
  const auto target = find_relation(statements, past.relations()[past.target()]);
  last_month = default_cutoff(store, corpus, "");
  std::vector<std::optional<TermId>> terms(corpus.keys.size());
  std::ranges::transform(corpus.keys, terms.begin(), [&](const std::string& key) { return graph.find(key); });
  for (const Claim& claim : statements.claims) {
    if (claim.relation != target) continue;
    const Month month = statements.month_of(claim);
    const bool is_in_time = month <= graph.cutoff() + past.horizon().months;
    in_window += is_in_time && month > graph.cutoff() ? 1 : 0;
    const auto subject = terms[claim.subject];
    const auto object = terms[claim.object];
    const auto ends = subject && object ? past.ends_of({*subject, *object}) : std::nullopt;
    if (!ends || past.first_stated(*ends)) continue;
    gains.try_emplace(*ends, Gain{month}).first->second.statements += is_in_time ? 1 : 0;
  }
}

RelationModel::RelationModel(const Store& store, const Corpus& corpus, const Graph& graph,
                             const ModelInfo& model)
    : statements(graph_of_statements(store, corpus, graph, model.relation, model.horizon)) {}

bool RelationModel::load(const Context& context, const Matrices& matrices) {
  scorer_ = make_relation_scorer(context, statements, matrices);
  if (!scorer_) return false;
  pairs_per_activity_ = static_cast<double>(recent_new_pairs(statements));
  for (const auto& side : scorer_->features().activity)
    pairs_per_activity_ /=
        std::accumulate(side.begin(), side.end(), kLeastActivity * static_cast<double>(side.size()));
  return true;
}

std::string RelationModel::objection(Pair terms) const {
  const auto ends = statements.ends_of(terms);
  if (terms.a == terms.b) return "the same term";
  if (!ends)
    return statements.place(kSubjects, terms.a) ? "term_b has never been an object"
                                                : "term_a has never been a subject";
  const auto first = statements.first_stated(*ends);
  return first ? fmt::format("already stated in {}", year_of(*first)) : "";
}

std::vector<float> RelationModel::score_pairs(const Context& context,
                                              std::span<const Pair> candidates) const {
  std::vector<Pair> ends(candidates.size());
  std::ranges::transform(candidates, ends.begin(),
                         [&](Pair terms) { return statements.ends_of(terms).value(); });
  return scorer().score_pairs(context, ends);
}

void RelationModel::describe(Pair terms, Hypothesis& row) const {
  constexpr std::size_t kListed = 3;
  const Graph& graph = statements.graph();
  const Pair ends = statements.ends_of(terms).value();
  row.surprise = row.probability.value_or(0) / by_popularity(ends);
  row.papers = graph.link(terms.a, terms.b)
                   ? count_shared(graph.term_papers().row(terms.a), graph.term_papers().row(terms.b))
                   : 0;
  for (const Lender& lender : find_lenders(scorer().features(), ends)) {
    const std::string& name = graph.term(statements.terms(lender.side)[lender.place]).name;
    if (row.bridges.size() < kListed && !list_has(row.bridges, name)) row.bridges.push_back(name);
  }
  if (!later) return;
  const Month end = graph.cutoff() + statements.horizon().months;
  if (const auto gain = later->gains.find(ends); gain != later->gains.end())
    row.linked_in = gain->second.first;
  if (row.linked_in || later->last_month >= end) row.came_true = row.linked_in && *row.linked_in <= end;
}

double RelationModel::by_popularity(Pair ends) const {
  const auto& activity = scorer().features().activity;
  return -std::expm1(-pairs_per_activity_ * (activity[kSubjects][ends.a] + kLeastActivity) *
                     (activity[kObjects][ends.b] + kLeastActivity));
}

}  // namespace forelink
