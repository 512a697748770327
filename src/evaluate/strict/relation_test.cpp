#include "evaluate/strict/relation_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "evaluate/strict/calibration_bins.h"
#include "forecast/relations/past_relation.h"
#include "forecast/relations/relation_ranking.h"
#include "forecast/term_finder.h"
#include "forelink/error.h"
#include "options/model_settings.h"
#include "pu/score_ladder.h"

namespace forelink {
namespace {

/// What one thread has seen of the candidates.
struct RelationTally {
  TopPairs top;
  std::vector<std::uint64_t> candidates_at;
  CalibrationBins bins = {};
};

Trial measure_relation(const Context& context, const std::string& name, const RelationScorer& scorer,
                       bool is_logit, const PastRelation& past, std::uint64_t seed) {
  const StatementGraph& statements = scorer.statements();
  Outcome outcome{{}, {}, true};
  const auto hits = past.hits();
  for (const auto& [ends, gain] : past.later.gains) {
    outcome.new_links.push_back(statements.terms_of(ends));
    if (gain.statements >= kStrongLinkPapers) outcome.strong_links.push_back(statements.terms_of(ends));
  }
  std::ranges::sort(outcome.new_links);
  std::ranges::sort(outcome.strong_links);
  const auto hit_scores = scorer.score_pairs(context, hits);
  const ScoreLadder ladder(hit_scores);
  const auto by_terms = [&](std::vector<ScoredPair> pairs) {
    for (ScoredPair& each : pairs) each.pair = statements.terms_of(ends_of(statements, each.pair));
    return pairs;
  };

  std::vector<std::uint32_t> subjects(statements.size(kSubjects));
  std::iota(subjects.begin(), subjects.end(), 0);
  std::vector<TermPartners> partners(subjects.size());
  std::vector tallies(worker_count(context), RelationTally{{kBacktestDepths.back(), RankOrder(seed)},
                                                           std::vector<std::uint64_t>(ladder.places())});
  scorer.sweep(context, "Testing " + name, kSubjects, subjects,
               [&](std::uint32_t subject, std::span<const float> scores, std::size_t worker) {
                 RelationTally& tally = tallies[worker];
                 TopPairs own(kPartnersPerTerm, RankOrder(seed));
                 for (std::uint32_t object = 0; object < scores.size(); ++object) {
                   const ScoredPair each{scores[object], in_one_numbering(statements, {subject, object})};
                   if (each.score == kNoCandidate) continue;
                   ++tally.candidates_at[ladder.place_of(each.score)];
                   if (is_logit) tally.bins.add(each.score);
                   if (each.score >= tally.top.threshold()) tally.top.offer(each);
                   if (each.score >= own.threshold()) own.offer(each);
                 }
                 if (std::ranges::binary_search(hits, subject, {}, &Pair::a))
                   partners[subject] = {statements.terms(kSubjects)[subject], by_terms(own.sorted())};
               });
  RelationTally& all = tallies[0];
  for (const RelationTally& other : std::span(tallies).subspan(1)) {
    all.top.merge(other.top);
    all.bins.merge(other.bins);
    std::ranges::transform(all.candidates_at, other.candidates_at, all.candidates_at.begin(), std::plus());
  }
  std::erase_if(partners, [](const TermPartners& each) { return each.pairs.empty(); });

  Trial trial = measure_precision(statements.graph(), outcome, by_terms(all.top.sorted()), partners, seed);
  const auto metrics = ladder.metrics(all.candidates_at);
  std::tie(trial.row.model, trial.row.auc, trial.row.average_precision) =
      std::tie(name, metrics.auc, metrics.average_precision);
  if (is_logit) all.bins.fill(hit_scores, all.top.sorted(), trial.row);
  return trial;
}

}  // namespace

RelationTest test_relation(const Context& context, const Store& store, const BacktestOptions& options,
                           Month until, Span horizon) {
  TrainOptions training = options;
  for (const auto& name : options.models) training.model = name == "walk" ? training.model : name;
  check_relation_settings(training);
  if (options.export_split || !options.scores.empty() || !options.functions.empty())
    throw UsageError(
        "--export-split and --scores are for forecasts of shared papers. Leave them out with --relation.");
  PastRelation past(context, store,
                    {{.seed = options.seed, .relation = options.relation}, training.model, until, horizon});
  const StatementGraph& statements = past.model.statements;
  const Trained trained = train_relation(context, statements, options.seed);
  past.model.load(context, trained.matrices);
  RelationTest test;
  test.trials.push_back(
      measure_relation(context, training.model, past.model.scorer(), true, past, options.seed));
  test.trials[0].row.expected_papers = trained.expected_papers;
  for (const auto& [name, scorer] : past.model.scorer().baselines())
    test.trials.push_back(measure_relation(context, name, scorer, false, past, options.seed));
  set_leads(test.trials, std::span(test.trials).subspan(1));
  std::size_t terms = 0;
  for (TermId id = 0; id < past.graph.size(); ++id)
    terms += statements.place(kSubjects, id) || statements.place(kObjects, id) ? 1 : 0;
  test.window = {
      until, horizon, terms, statements.candidate_count(), past.later.gains.size(), {}, past.later.in_window};
  test.window.relation = statements.relations()[statements.target()];
  return test;
}

TrackRecord relation_track_record(const Context& context, const Store& store, ModelInfo model,
                                  const PredictOptions& options) {
  model.until -= model.horizon.months;
  PastRelation past(context, store, model);
  const StatementGraph& statements = past.model.statements;
  past.model.load(context, train_unless_beaten(context, store, statements, model.seed).matrices);
  const Ranker ranker(past.graph, model.horizon, model.seed);
  Query query;
  std::optional<RelationRanking> ranking;
  try {
    query = TermFinder(past.corpus, past.graph).query({}, options);
    ranking.emplace(ranker, past.model, query);
  } catch (const Error&) {
    throw ShortHistory(fmt::format("a term of the query was in no statement before {}.",
                                   describe_window(model.until, model.horizon)));
  }
  const auto ranked = ranking->rank(context).pairs;
  const auto hits = std::ranges::count_if(ranked, [&](const ScoredPair& each) {
    return past.later.gains.contains(statements.ends_of(each.pair).value_or(Pair{}));
  });
  const auto gains = std::ranges::count_if(past.later.gains, [&](const auto& gain) {
    const auto [subject, object] = statements.terms_of(gain.first);
    return query.terms.empty() || std::ranges::binary_search(query.terms, subject) ||
           std::ranges::binary_search(query.terms, object);
  });
  std::uint64_t candidates = query.terms.empty() ? statements.candidate_count() : 0;
  for (const TermId term : query.terms) {
    for (const Side side : kSides)
      candidates += statements.place(side, term) ? statements.size(opposite(side)) : 0;
  }
  return {model.until, model.horizon, ranked.size(), static_cast<std::size_t>(hits),
          static_cast<double>(gains) / static_cast<double>(std::max<std::uint64_t>(candidates, 1))};
}

}  // namespace forelink
