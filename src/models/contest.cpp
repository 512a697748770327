#include "models/contest.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "base/progress.h"
#include "forelink/error.h"
#include "models/baselines.h"
#include "pu/score_ladder.h"

namespace forelink {
namespace {

/// With more examples the network wins, and a contest would only double the time.
constexpr std::size_t kMostExamplesTested = 5000;
/// With fewer it tends to lose, so it is not shown untested.
constexpr std::size_t kFewestExamplesUntested = 200;

double precision_on_links(const Context& context, const Graph& graph, const Scorer& scorer,
                          std::span<const Pair> hits) {
  const ScoreLadder ladder(scorer.score_pairs(context, hits));
  std::vector<TermId> rows(graph.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector counts(worker_count(context), std::vector<std::uint64_t>(ladder.places()));
  sweep_pairs(context, "Testing against the baselines", graph, scorer, rows,
              [&](const ScoredTile& tile, std::size_t worker) {
                for (const float score : tile.scores) {
                  if (score != kNoCandidate) ++counts[worker][ladder.place_of(score)];
                }
              });
  return ladder.metrics_of_threads(counts).average_precision;
}

Contest contest_on_links(const Context& context, const Model& model, const Graph& now,
                         const TrainRequest& request) {
  const Graph past = now.as_of(context, now.cutoff() - request.horizon.months);
  const auto hits = past.new_links(context, now, request.horizon);
  if (hits.empty()) throw ShortHistory("the last horizon has no new link.");
  Contest contest{precision_on_links(context, past, *train_scorer(context, model, past, request), hits)};
  for (const auto& [name, make] : baselines())
    contest.baselines.emplace_back(
        name, precision_on_links(context, past, *make(context, past, request.horizon), hits));
  return contest;
}

}  // namespace

Trained unless_beaten(Trained network, const std::function<Contest()>& hold_contest,
                      const std::function<Trained(const std::string& baseline)>& calibrate) {
  if (network.examples > kMostExamplesTested) return network;
  Contest contest;
  try {
    contest = hold_contest();
  } catch (const ShortHistory&) {
    return network.examples < kFewestExamplesUntested ? calibrate("decayed_walk") : std::move(network);
  }
  const auto [name, precision] =
      std::ranges::max(contest.baselines, {}, &std::pair<std::string, double>::second);
  return precision > contest.network ? calibrate(name) : std::move(network);
}

Trained unless_beaten(const Context& context, const Model& model, const Graph& graph,
                      const TrainRequest& request, Trained network) {
  if (!model.yields_to_baselines) return network;
  const Context quiet = without_remarks(context);
  return unless_beaten(
      std::move(network), [&] { return contest_on_links(quiet, model, graph, request); },
      [&](const std::string& baseline) {
        TrainRequest plain = request;
        plain.baseline = baseline;
        return model.train(quiet, graph, plain);
      });
}

std::unique_ptr<Scorer> train_shown_scorer(const Context& context, const Model& model, const Graph& graph,
                                           const TrainRequest& request) {
  return scorer_of(context, model, graph, request.horizon,
                   unless_beaten(context, model, graph, request, model.train(context, graph, request)));
}

}  // namespace forelink
