#include "forecast/targets/relation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/message.h"
#include "base/text.h"
#include "forecast/relations/lenders.h"
#include "forecast/targets/relation_scores.h"
#include "forelink/backtest.h"
#include "models/relation/relation.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"
#include "terms/kinship.h"
#include "terms/relation_names.h"

namespace forelink {
namespace {

/// A term without recent statements still has about the chance of one with so many.
constexpr double kLeastActivity = 0.1;

}  // namespace

std::uint32_t require_relation(const Store& store, const Statements& statements, const std::string& name,
                               std::optional<Month> until) {
  if (const auto found = find_relation(statements, name)) return *found;
  std::vector<std::string> known;
  for (const auto& [relation, count] : count_statements(store)) {
    known.push_back(fmt::format("{} ({})", relation, counted(count, "statement")));
    if (relation_key(relation) != relation_key(name)) continue;
    Message remedy =
        message("Add dated statements, or the papers that date their PMIDs, or use a later <until>.");
    if (store.settings().terms_from == TermsFrom::kText)
      remedy =
          message("With <terms-from text>, a statement counts only if some text names its terms; use both.");
    throw ShortHistory(
        message("none of the {} of '{}' in {} has a date{} and two different terms. A model needs {} pairs "
                "that gain the relation within one horizon, and earlier statements on their terms. {}",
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

Relation::Relation(StatementGraph statements)
    : Target(statements.graph(), statements.horizon(), statements.relations()[statements.target()]),
      statements_(std::move(statements)) {
  // The objects draw their lots after the subjects.
  std::uint32_t number = 0;
  for (const Side side : kSides) {
    lots_[side].resize(graph().size());
    for (const TermId term : statements_.terms(side)) lots_[side][term] = number++;
  }
}

Pair Relation::as_listed(Pair pair) const {
  const auto ends =
      statements_.ends_of(pair) ? statements_.ends_of(pair) : statements_.ends_of({pair.b, pair.a});
  return ends ? statements_.terms_of(*ends) : pair;
}

std::optional<Month> Relation::since(Pair pair) const {
  const auto ends = statements_.ends_of(pair);
  return ends ? statements_.first_stated(*ends) : std::nullopt;
}

std::vector<std::uint32_t> Relation::papers_of(Pair pair) const {
  std::vector<std::uint32_t> papers;
  const auto ends = statements_.ends_of(pair);
  for (const Edge& edge : ends ? statements_.edges_of(*ends) : std::span<const Edge>()) {
    if (edge.relation == statements_.target()) papers.push_back(edge.paper);
  }
  return papers;
}

std::string Relation::objection(Pair pair) const {
  if (pair.a == pair.b) return "the same term";
  if (!statements_.ends_of(pair))
    return statements_.place(kSubjects, pair.a) ? "term_b has never been an object"
                                                : "term_a has never been a subject";
  const auto first = since(pair);
  return first ? fmt::format("already stated in {}", year_of(*first)) : "";
}

Target::Counts Relation::counts() const {
  Counts counts{0, statements_.stated_pairs(), statements_.candidate_count()};
  for (TermId id = 0; id < graph().size(); ++id) counts.terms += is_stated(id) ? 1 : 0;
  return counts;
}

Target::Counts Relation::counts_in(const TopicField& field) const {
  std::vector<TermId> terms;
  for (TermId id = 0; id < graph().size(); ++id) {
    if (field.has(id) && is_stated(id)) terms.push_back(id);
  }
  Counts counts{terms.size()};
  for (const TermId a : terms) {
    for (const TermId b : terms) {
      const auto ends = a != b ? statements_.ends_of({a, b}) : std::nullopt;
      if (!ends || statements_.terms_of(*ends) != Pair{a, b}) continue;
      const bool is_link = statements_.first_stated(*ends).has_value();
      counts.links += is_link ? 1 : 0;
      counts.candidates += is_link ? 0 : 1;
    }
  }
  return counts;
}

std::size_t Relation::partner_count(TermId term) const {
  std::size_t count = 0;
  for (const Side side : kSides)
    count += statements_.place(side, term) ? statements_.size(opposite(side)) : 0;
  return count;
}

Query Relation::query(const Context& context, const TermFinder& finder, const PredictOptions& options) const {
  Query query = finder.query(context, options);
  if (query.shortlist)
    throw UsageError(message("<shortlist> is for forecasts of shared papers. Leave it out with <relation>."));
  // A named term's rows rest on the few terms that are like it, so they all tell one story.
  if (!query.terms.empty() || query.listed) query.keep.insert(Filter::kCrowd);
  if (query.terms.empty() || std::ranges::any_of(query.terms, [&](TermId id) { return is_stated(id); }))
    return query;
  throw Error(
      message("'{}' is in no statement up to {}, so no relation can be forecast for it. Leave out "
              "<relation>, or add statements on it.",
              term(query.terms[0]).name, format_cutoff(graph().cutoff())));
}

bool Relation::is_implied(Pair ends) const {
  const Factor& stated = features().stated;
  const auto has_narrower = [&](Side side, std::span<const std::uint32_t> places, std::uint32_t broad) {
    const auto term_at = [&](std::uint32_t place) -> const Term& {
      return term(statements_.terms(side)[place]);
    };
    return !term_at(broad).tree_numbers.empty() && std::ranges::any_of(places, [&](std::uint32_t place) {
      return is_subtype(term_at(place), term_at(broad));
    });
  };
  return has_narrower(kObjects, stated.matrix().pattern.row(ends.a), ends.b) ||
         has_narrower(kSubjects, stated.transposed().matrix().pattern.row(ends.b), ends.a);
}

std::optional<Filter> Relation::flaw(const Query& query, Pair pair) const {
  // Siblings and classmates may well inhibit each other or interact.
  for (const Filter reason : {Filter::kAncestors, Filter::kSynonyms}) {
    if (query.applies(reason) && are_kin(term(pair.a), term(pair.b), reason)) return reason;
  }
  if (query.applies(Filter::kImplied) && is_implied(statements_.ends_of(pair).value()))
    return Filter::kImplied;
  return std::nullopt;
}

/// A pair that only shares papers there is still a candidate.
bool Relation::is_known_in(const Background& background, Pair pair) const {
  return background.states(term(pair.a), term(pair.b)) ||
         (statements_.is_symmetric() && background.states(term(pair.b), term(pair.a)));
}

std::vector<TermId> Relation::bridges(Pair pair) const {
  std::vector<TermId> terms;
  for (const Lender& lender : find_lenders(features(), statements_.ends_of(pair).value())) {
    const TermId id = statements_.terms(lender.side)[lender.place];
    if (terms.size() < kListedBridges && std::ranges::count(terms, id) == 0) terms.push_back(id);
  }
  return terms;
}

std::optional<double> Relation::by_popularity(Pair pair) const {
  const auto& activity = features().activity;
  const double rate = *pairs_per_activity_.made_by([&] {
    auto pairs = static_cast<double>(recent_new_pairs(statements_));
    for (const auto& side : activity)
      pairs /= std::accumulate(side.begin(), side.end(), kLeastActivity * static_cast<double>(side.size()));
    return std::make_unique<double>(pairs);
  });
  const Pair ends = statements_.ends_of(pair).value();
  return -std::expm1(-rate * (activity[kSubjects][ends.a] + kLeastActivity) *
                     (activity[kObjects][ends.b] + kLeastActivity));
}

void Relation::describe(Pair pair, Hypothesis& row) const {
  row.papers = count_shared(graph().term_papers().row(pair.a), graph().term_papers().row(pair.b));
}

void Relation::check_training(const Context& context, const Store& /*store*/,
                              const TrainOptions& /*options*/) const {
  const Month until = graph().cutoff();
  const int unit = horizon().unit();
  const std::size_t last = statements_.statements_between(until - unit, until);
  const std::size_t before = statements_.statements_between(until - (2 * unit), until - unit);
  if (2 * last >= before) return;
  context.warn(message(
      "{} has {} of '{}', against {} before. If it is incomplete, an earlier <until> gives truer figures.",
      describe_window(until - unit, {unit}), counted(last, "statement"), relation(), grouped(before)));
}

Trained Relation::train(const Context& context, const Model& /*model*/, const TrainRequest& request) const {
  return train_relation(context, statements_, request.seed, request.baseline);
}

std::unique_ptr<TargetScores> Relation::scores(const Context& /*context*/, const Model& /*model*/,
                                               Trained trained, std::uint64_t seed) const {
  return std::make_unique<RelationScores>(*this, seed,
                                          [this, matrices = std::move(trained.matrices)](const Context& own) {
                                            return make_relation_scorer(own, features(own), matrices);
                                          });
}

Target::Baselines Relation::baselines(const Context& /*context*/, std::uint64_t seed) const {
  Baselines all;
  for (const auto* name : kRelationBaselines) {
    all.emplace_back(name, std::make_unique<RelationScores>(*this, seed, [this, name](const Context& own) {
                       return std::make_unique<RelationScorer>(features(own),
                                                               plain_score(features(own), name).network());
                     }));
  }
  return all;
}

Outcome Relation::outcome(const Context& /*context*/, const Store& store, const Corpus& later) const {
  std::vector<std::optional<TermId>> terms(later.keys.size());
  std::ranges::transform(later.keys, terms.begin(),
                         [&](const std::string& key) { return graph().find(key); });
  Outcome outcome{{}, {}, true};
  std::map<Pair, std::size_t> gains;
  for (const Claim& claim : load_claims(store, later, relation())) {
    const Month month = later.months[claim.paper];
    if (month > graph().cutoff() + horizon().months) break;
    outcome.volume += month > graph().cutoff() ? 1 : 0;
    const auto subject = terms[claim.subject];
    const auto object = terms[claim.object];
    const auto ends = subject && object ? statements_.ends_of({*subject, *object}) : std::nullopt;
    if (ends && !statements_.first_stated(*ends)) ++gains[statements_.terms_of(*ends)];
  }
  for (const auto& [pair, count] : gains) {
    outcome.new_links.push_back(pair);
    if (count >= kStrongLinkPapers) outcome.strong_links.push_back(pair);
  }
  return outcome;
}

Past Relation::past(const Context& context, const Store& store) const {
  const Month until = graph().cutoff() - horizon().months;
  Past past{snapshot_of(context, store, load_corpus(context, store, until), until, horizon(), relation()),
            {}};
  past.outcome = past.target->outcome(context, store, load_outcome(context, store, until, graph().cutoff()));
  return past;
}

}  // namespace forelink
