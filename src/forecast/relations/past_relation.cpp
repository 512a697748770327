#include "forecast/relations/past_relation.h"

#include <fmt/format.h>

#include <numeric>

#include "base/parallel.h"
#include "base/progress.h"
#include "forelink/error.h"
#include "models/contest.h"
#include "pu/score_ladder.h"
#include "study/load_corpus.h"

namespace forelink {
namespace {

double precision_on_statements(const Context& context, const RelationScorer& scorer,
                               std::span<const Pair> hits) {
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
  return ladder.metrics_of_threads(counts).average_precision;
}

Contest contest_on_statements(const Context& context, const Store& store, const StatementGraph& now,
                              std::uint64_t seed) {
  PastRelation past(context, store,
                    {{.relation = now.relations()[now.target()]},
                     "walk",
                     now.graph().cutoff() - now.horizon().months,
                     now.horizon()});
  past.model.load(context, train_relation(context, past.model.statements, seed).matrices);
  const auto hits = past.hits();
  Contest contest{precision_on_statements(context, past.model.scorer(), hits)};
  for (const auto& [name, scorer] : past.model.scorer().baselines())
    contest.baselines.emplace_back(name, precision_on_statements(context, scorer, hits));
  return contest;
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
  return unless_beaten(
      train_relation(context, statements, seed),
      [&] { return contest_on_statements(without_remarks(context), store, statements, seed); },
      [&](const std::string& baseline) { return train_relation(context, statements, seed, baseline); });
}

}  // namespace forelink
