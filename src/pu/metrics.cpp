#include "pu/metrics.h"

#include <vector>

#include "pu/score_ladder.h"

namespace forelink {
namespace {

double ratio(double part, double whole) {
  return whole > 0 ? part / whole : 0;
}

}  // namespace

RankMetrics rank_metrics(std::span<const float> scores, std::span<const std::uint8_t> labels) {
  std::vector<float> hits;
  for (std::size_t k = 0; k < scores.size(); ++k) {
    if (labels[k] != 0) hits.push_back(scores[k]);
  }
  if (hits.empty()) return {};
  const ScoreLadder ladder(std::move(hits));
  std::vector<std::uint64_t> rows_at(ladder.places());
  for (const float score : scores) ++rows_at[ladder.place_of(score)];
  return ladder.metrics(rows_at);
}

double Confusion::f1_labeled() const {
  return ratio(2 * correct, labeled + predicted);
}

double Confusion::f1_macro() const {
  const Confusion others{rows, rows - labeled, rows - predicted, rows - labeled - predicted + correct};
  return (f1_labeled() + others.f1_labeled()) / 2;
}

double Confusion::f1_pu() const {
  return ratio(ratio(correct, labeled) * ratio(correct, labeled), ratio(predicted, rows));
}

Confusion confusion_at(std::span<const float> scores, std::span<const std::uint8_t> labels, float threshold,
                       double share_of_ties) {
  Confusion counts{static_cast<double>(scores.size())};
  for (std::size_t k = 0; k < scores.size(); ++k) {
    const double yes = scores[k] == threshold ? share_of_ties : static_cast<double>(scores[k] > threshold);
    counts.labeled += labels[k];
    counts.predicted += yes;
    counts.correct += yes * labels[k];
  }
  return counts;
}

}  // namespace forelink
