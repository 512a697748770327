#include "evaluate/strict/strict.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "evaluate/strict/calibration_bins.h"
#include "models/top_pairs.h"
#include "pu/score_ladder.h"

namespace forelink {
namespace {

/// What one thread has seen of the candidates.
struct Tally {
  Tally(const ScoreLadder& ladder, std::vector<float> initial_thresholds, RankOrder order)
      : top(kBacktestDepths.back(), order),
        partners(initial_thresholds.size(), TopPairs(kPartnersPerTerm, order)),
        thresholds(std::move(initial_thresholds)),
        candidates_at(ladder.places()) {}

  void add(const ScoredPair& each, const ScoreLadder& ladder, ScoreKind kind, bool is_directed) {
    if (each.score >= top.threshold()) top.offer(each);
    ++candidates_at[ladder.place_of(each.score)];
    offer_to(each.pair.a, each);
    if (!is_directed) offer_to(each.pair.b, each);
    if (kind == ScoreKind::kLogit) bins.add(each.score);
  }

  void offer_to(TermId term, const ScoredPair& each) {
    if (each.score < thresholds[term]) return;
    partners[term].offer(each);
    thresholds[term] = partners[term].threshold();
  }

  void merge(const Tally& other) {
    top.merge(other.top);
    for (std::size_t term = 0; term < partners.size(); ++term) partners[term].merge(other.partners[term]);
    std::ranges::transform(candidates_at, other.candidates_at, candidates_at.begin(), std::plus());
    bins.merge(other.bins);
  }

  TopPairs top;
  std::vector<TopPairs> partners;
  /// A copy of the partners' thresholds that stays in the cache. Infinite for a term that is not measured.
  std::vector<float> thresholds;
  std::vector<std::uint64_t> candidates_at;
  CalibrationBins bins;
};

}  // namespace

Trial evaluate_strictly(const Context& context, const std::string& name, const TargetScores& scores,
                        ScoreKind kind, const Outcome& outcome, std::uint64_t seed, const TopicField* field) {
  const Target& target = scores.target();
  const Graph& graph = target.graph();
  const auto hit_scores = scores.score(context, outcome.new_links);
  const ScoreLadder ladder(hit_scores);
  // The terms that gained a partner are measured. Of a directed pair, that is only the subject.
  std::vector<float> thresholds(graph.size(), std::numeric_limits<float>::infinity());
  for (const auto [a, b] : outcome.new_links)
    thresholds[a] = thresholds[outcome.is_directed ? a : b] = std::numeric_limits<float>::lowest();

  std::vector<Tally> tallies(worker_count(context), Tally(ladder, thresholds, scores.order()));
  auto terms = target.first_terms();
  if (field != nullptr) std::erase_if(terms, [&](TermId term) { return !field->has(term); });
  scores.sweep(context, "Testing " + name, terms, [&](const ScoredBlock& block, std::size_t worker) {
    block.for_each_candidate([&, &tally = tallies[worker]](const ScoredPair& each) {
      if (field == nullptr || field->has(each.pair)) tally.add(each, ladder, kind, outcome.is_directed);
    });
  });
  Tally& tally = tallies[0];
  for (const Tally& other : std::span(tallies).subspan(1)) tally.merge(other);

  std::vector<TermPartners> partners;
  for (const TermId term : terms) {
    if (!std::isinf(thresholds[term])) partners.push_back({term, tally.partners[term].sorted()});
  }
  // The list that is judged is the one that `predict` gives.
  const auto top = field == nullptr && scores.is_guided(context)
                       ? scores.likeliest(context, kBacktestDepths.back())
                       : tally.top.sorted();
  Trial trial = measure_precision(graph, outcome, top, partners, seed);
  BacktestRow& row = trial.row;
  row.model = name;
  const auto metrics = ladder.metrics(tally.candidates_at);
  row.auc = metrics.auc;
  row.average_precision = metrics.average_precision;
  if (kind == ScoreKind::kLogit) tally.bins.fill(hit_scores, top, row);
  return trial;
}

}  // namespace forelink
