#include "forecast/contest.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/progress.h"
#include "forelink/error.h"
#include "pu/score_ladder.h"

namespace forelink {
namespace {

/// With more examples the network wins, and a contest would only double the time.
constexpr std::size_t kMostExamplesTested = 5000;
/// With fewer it tends to lose, so it is not shown untested.
constexpr std::size_t kFewestExamplesUntested = 200;

double average_precision(const Context& context, const TargetScores& scores, const Outcome& outcome) {
  const ScoreLadder ladder(scores.score(context, outcome.new_links));
  std::vector counts(worker_count(context), std::vector<std::uint64_t>(ladder.places()));
  scores.sweep(context, "Testing against the baselines", scores.target().first_terms(),
               [&](const ScoredBlock& block, std::size_t worker) {
                 block.for_each_candidate(
                     [&](const ScoredPair& each) { ++counts[worker][ladder.place_of(each.score)]; });
               });
  return ladder.metrics_of_threads(counts).average_precision;
}

/// Returns the best baseline's name, or an empty one if the network wins. Throws `ShortHistory`.
std::string winner(const Context& context, const Past& past, const Model& model,
                   const TrainRequest& request) {
  const Target& target = *past.target;
  require_gains(target, past.outcome);
  double highest = average_precision(
      context, *target.scores(context, model, target.train(context, model, request), request.seed),
      past.outcome);
  std::string best;
  for (const auto& [name, scores] : target.baselines(context, request.seed)) {
    if (const double precision = average_precision(context, *scores, past.outcome); precision > highest)
      std::tie(highest, best) = std::tie(precision, name);
  }
  return best;
}

}  // namespace

Trained unless_beaten(const Context& context, const Store& store, const Target& target, const Model& model,
                      const TrainRequest& request, Trained network) {
  if (!model.yields_to_baselines || network.examples > kMostExamplesTested) return network;
  const Context quiet = without_remarks(context);
  TrainRequest plain = request;
  try {
    plain.baseline = winner(quiet, target.past(quiet, store), model, request);
  } catch (const ShortHistory&) {
    if (network.examples < kFewestExamplesUntested) plain.baseline = "decayed_walk";
  }
  return plain.baseline.empty() ? std::move(network) : target.train(quiet, model, plain);
}

std::unique_ptr<TargetScores> shown_scores(const Context& context, const Store& store, const Target& target,
                                           const ModelInfo& settings) {
  const Model& model = find_model(settings.name);
  const TrainRequest request = request_of(settings);
  const Cache& cache = target.graph().cache();
  Trained trained;
  const auto train = [&] {
    trained = unless_beaten(context, store, target, model, request,
                            target.train(without_remarks(context), model, request));
  };
  cache.keep("matrices", train, trained.matrices);
  auto scores = target.scores(context, model, std::move(trained), settings.seed);
  scores->cache = cache;
  return scores;
}

}  // namespace forelink
