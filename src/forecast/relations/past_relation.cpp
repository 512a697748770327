#include "forecast/relations/past_relation.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "base/progress.h"
#include "forelink/error.h"
#include "models/relation/plain_score.h"
#include "pu/score_ladder.h"
#include "study/load_corpus.h"

namespace forelink {
namespace {

/// With more examples the network wins, and the test would only double the time.
constexpr std::size_t kMostExamplesTested = 5000;
/// With fewer it tends to lose, so it is not shown untested.
constexpr std::size_t kFewestExamplesUntested = 200;

RankMerit merit_of(const Context& context, const RelationScorer& scorer, std::span<const Pair> hits) {
  const ScoreLadder ladder(scorer.score_pairs(context, hits));
  std::vector<std::uint32_t> subjects(scorer.statements().size(kSubjects));
  std::iota(subjects.begin(), subjects.end(), 0);
  std::vector counts(worker_count(context), std::vector<std::uint64_t>(ladder.places()));
  scorer.sweep(context, "Testing against the baselines", kSubjects, subjects,
               [&](std::uint32_t, std::span<const float> scores, std::size_t worker) {
                 for (const float score : scores) {
                   if (score != kNoCandidate) ++counts[worker][ladder.place_of(score)];
                 }
               });
  return ladder.merit(counts);
}

/// Returns the baseline with the best average precision if any beats the network, and otherwise nothing.
std::string winning_baseline(const Context& context, const Store& store, const StatementGraph& now,
                             std::uint64_t seed) {
  PastRelation past(context, store,
                    {.name = "walk",
                     .until = now.graph().cutoff() - now.horizon().months,
                     .horizon = now.horizon(),
                     .relation = now.relations()[now.target()]});
  past.model.load(context, train_relation(context, past.model.statements, seed).matrices);
  const auto hits = past.hits();
  const RankMerit own = merit_of(context, past.model.scorer(), hits);
  std::pair<double, std::string> best;
  bool loses = false;
  for (const auto& [name, scorer] : past.model.scorer().baselines()) {
    const RankMerit merit = merit_of(context, scorer, hits);
    loses = loses || own.loses_to(merit);
    best = std::max(best, {merit.average_precision, name});
  }
  return loses ? best.second : "";
}

}  // namespace

PastRelation::PastRelation(const Context& context, const Store& store, const ModelInfo& settings)
    : corpus(load_corpus(context, store, settings.until)),
      graph(context, corpus, settings.until),
      model(store, corpus, graph, settings),
      later(context, store, model.statements, settings.until + settings.horizon.months) {
  if (later.gains.empty()) {
    throw ShortHistory(fmt::format(
        "no candidate first had '{}' in {}, so there is nothing to test against. Use another --until "
        "or a longer --horizon.",
        settings.relation, describe_window(settings.until, settings.horizon)));
  }
}

std::vector<Pair> PastRelation::hits() const {
  std::vector<Pair> pairs;
  pairs.reserve(later.gains.size());
  for (const auto& [ends, gain] : later.gains) pairs.push_back(ends);
  return pairs;
}

Trained train_unless_beaten(const Context& context, const Store& store, const StatementGraph& statements,
                            std::uint64_t seed) {
  Trained trained = train_relation(context, statements, seed);
  if (trained.examples > kMostExamplesTested) return trained;
  std::string baseline;
  try {
    baseline = winning_baseline(without_remarks(context), store, statements, seed);
  } catch (const ShortHistory&) {
    if (trained.examples < kFewestExamplesUntested) baseline = kRelationBaselines.back();
  }
  return baseline.empty() ? std::move(trained) : train_relation(context, statements, seed, baseline);
}

}  // namespace forelink
