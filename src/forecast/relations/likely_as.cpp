#include "forecast/relations/likely_as.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "models/relation/layers.h"
#include "study/load_statements.h"

namespace forelink {
namespace {

constexpr std::size_t kFewestTestedPairs = 20;
/// A relation that was guessed less often than this is given the record of all guesses.
constexpr std::size_t kFewestGuesses = 10;
/// Each term starts with this weight of statements, spread as those of all terms are.
constexpr double kPriorWeight = 0.5;

}  // namespace

RelationGuesser::RelationGuesser(const Statements& statements, Month origin, Span horizon)
    : shares_(statements.relations.size(), 1e-9) {
  const Fading fading(origin, horizon, 1);
  for (const Side side : kSides) {
    std::vector<std::tuple<std::uint32_t, std::uint32_t, float>> uses;
    for (const Claim& claim : statements.claims) {
      const float weight = fading(statements.month_of(claim));
      if (weight == 0) break;
      uses.emplace_back(side == kSubjects ? claim.subject : claim.object, claim.relation, weight);
      shares_[claim.relation] += weight;
    }
    std::ranges::sort(uses);
    SparsityPattern& pattern = uses_[side].pattern;
    for (const auto& [term, relation, weight] : uses) {
      while (pattern.rows() < term) pattern.end_row();
      if (pattern.columns.size() == pattern.starts.back() || pattern.columns.back() != relation) {
        pattern.columns.push_back(relation);
        uses_[side].values.push_back(0);
      }
      uses_[side].values.back() += weight;
    }
    while (pattern.rows() < statements.corpus->terms.size()) pattern.end_row();
  }
  const double total = std::accumulate(shares_.begin(), shares_.end(), 0.0);
  for (double& share : shares_) share /= total;
}

std::optional<Claim> RelationGuesser::guess(Pair terms) const {
  const auto weight_of = [&](Side side, std::uint32_t term, std::uint32_t relation) {
    const auto own = uses_[side].pattern.row(term);
    const auto found = std::ranges::lower_bound(own, relation);
    const std::size_t entry =
        uses_[side].pattern.starts[term] + static_cast<std::size_t>(found - own.begin());
    return (kPriorWeight * shares_[relation]) +
           (found != own.end() && *found == relation ? uses_[side].values[entry] : 0);
  };
  std::optional<Claim> best;
  double highest = 0;
  for (const auto [subject, object] : {terms.sorted(), Pair{terms.sorted().b, terms.sorted().a}}) {
    const auto of_subject = uses_[kSubjects].pattern.row(subject);
    const auto of_object = uses_[kObjects].pattern.row(object);
    if (of_subject.empty() || of_object.empty()) continue;
    for (const auto relations : {of_subject, of_object}) {
      for (const auto relation : relations) {
        const double score = weight_of(kSubjects, subject, relation) * weight_of(kObjects, object, relation) /
                             shares_[relation];
        if (score <= highest) continue;
        highest = score;
        best = {0, relation, subject, object};
      }
    }
  }
  return best;
}

std::optional<GuessRecord> test_guesses(const Statements& statements, const Graph& graph, Month origin,
                                        Span horizon) {
  const std::size_t relations = statements.relations.size();
  if (relations < 2) return std::nullopt;
  const auto terms_of = [](const Claim& claim) { return Pair{claim.subject, claim.object}.sorted(); };
  std::vector<Claim> came;
  for (Claim claim : statements.claims) {
    if (statements.month_of(claim) <= origin || statements.month_of(claim) > origin + horizon.months)
      continue;
    const auto a = graph.find(claim.subject);
    const auto b = graph.find(claim.object);
    const auto link = a && b ? graph.link(*a, *b) : std::nullopt;
    claim.paper = 0;
    if (!link || graph.first_linked()[*link] > origin) came.push_back(claim);
  }
  std::ranges::sort(came, {}, [&](const Claim& claim) { return std::pair(terms_of(claim), claim); });

  const RelationGuesser guesser(statements, origin, horizon);
  GuessRecord record{{origin, horizon, 0, 0, "", 0},
                     std::vector<std::pair<std::size_t, std::size_t>>(relations)};
  std::vector<std::size_t> pairs_with(relations);
  for (auto first = came.begin(), last = first; first != came.end(); first = last) {
    while (last != came.end() && terms_of(*last) == terms_of(*first)) ++last;
    const auto guess = guesser.guess(terms_of(*first));
    if (!guess) continue;
    const std::size_t is_right = std::find(first, last, *guess) != last ? 1 : 0;
    ++record.pairs;
    record.right += is_right;
    ++record.by_relation[guess->relation].first;
    record.by_relation[guess->relation].second += is_right;
    for (auto each = first; each != last; ++each)
      pairs_with[each->relation] += each == first || (each - 1)->relation != each->relation ? 1 : 0;
  }
  const auto commonest = std::ranges::max_element(pairs_with);
  record.commonest = statements.relations[static_cast<std::size_t>(commonest - pairs_with.begin())];
  record.commonest_right = *commonest;
  return record.pairs >= kFewestTestedPairs ? std::optional(record) : std::nullopt;
}

Statements statements_of(const Store& store, const Graph& graph) {
  Statements statements{&graph.corpus(), {}, {}};
  graph.cache().keep(
      "statements", [&] { statements = load_statements(store, graph.corpus()); }, statements.relations,
      statements.claims);
  return statements;
}

LikelyRelations::LikelyRelations(const Store& store, const Graph& graph, Span horizon)
    : corpus_(&graph.corpus()) {
  graph.cache().keep(
      "guesses", [&] { learn(statements_of(store, graph), graph, horizon); }, relations_, record_, guesser_,
      terms_);
}

void LikelyRelations::learn(const Statements& statements, const Graph& graph, Span horizon) {
  record_ = test_guesses(statements, graph, graph.cutoff() - horizon.months, horizon);
  if (!record_ || !record_->beats_commonest()) return;
  relations_ = statements.relations;
  guesser_.emplace(statements, graph.cutoff(), horizon);
  for (const Claim& claim : statements.claims) terms_.insert(terms_.end(), {claim.subject, claim.object});
  std::ranges::sort(terms_);
  terms_.erase(std::ranges::unique(terms_).begin(), terms_.end());
  std::ranges::stable_sort(terms_, {}, name_and_id());
}

void LikelyRelations::add_to(Forecast& forecast) const {
  forecast.likely_record = record_;
  if (!record_ || !guesser_) return;
  const auto find = [&](const std::string& name, const std::string& id) {
    return std::ranges::equal_range(terms_, std::tie(name, id), {}, name_and_id());
  };
  for (Hypothesis& row : forecast.hypotheses) {
    const auto a = find(row.term_a, row.id_a);
    const auto b = find(row.term_b, row.id_b);
    if (!row.probability || a.empty() || b.empty()) continue;
    const auto guess = guesser_->guess({a.back(), b.back()});
    if (!guess) continue;
    const auto own = record_->by_relation[guess->relation];
    const auto [guesses, right] =
        own.first >= kFewestGuesses ? own : std::pair(record_->pairs, record_->right);
    row.likely_as = {relations_[guess->relation], corpus_->terms[guess->subject].name,
                     static_cast<double>(right) / static_cast<double>(guesses)};
  }
}

}  // namespace forelink
