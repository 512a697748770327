#include "screen/learner.h"

#include <algorithm>

#include "compute/nearest.h"
#include "pu/folds.h"
#include "screen/label_screen.h"
#include "screen/stems.h"

namespace forelink {
namespace {

/// A paper that one reviewer would include is like the relevant ones, whatever is settled later.
bool counts_as_relevant(Standing standing) {
  return standing == Standing::kPositive || standing == Standing::kIncluded ||
         standing == Standing::kDisputed;
}

/// The excluded papers together weigh up to twice as much as the relevant ones, and the undecided papers 1.5
/// times. So the first few exclusions already count, and the pile stands in for those still to come.
Targets review_targets(std::span<const Standing> standings) {
  constexpr float kRelevantWeight = 3;
  constexpr float kExclusionsForHalfWeight = 30;
  const auto relevant = static_cast<float>(std::ranges::count_if(standings, counts_as_relevant));
  const auto undecided = static_cast<float>(std::ranges::count(standings, Standing::kUndecided));
  const float excluded = static_cast<float>(standings.size()) - relevant - undecided;
  const float excluded_weight = 2 * kRelevantWeight * relevant / (excluded + kExclusionsForHalfWeight);
  const float undecided_weight =
      std::min(excluded_weight, 1.5F * kRelevantWeight * relevant / std::max(undecided, 1.0F));
  Targets targets(standings.size());
  for (std::size_t i = 0; i < standings.size(); ++i) {
    if (counts_as_relevant(standings[i])) {
      targets.positive[i] = kRelevantWeight;
    } else {
      targets.negative[i] = standings[i] == Standing::kUndecided ? undecided_weight : excluded_weight;
    }
  }
  return targets;
}

RowOutcome outcome_of(Standing standing) {
  if (standing == Standing::kUndecided) return RowOutcome::kUnread;
  if (standing == Standing::kPositive) return RowOutcome::kKnownPositive;
  if (standing == Standing::kNegative) return RowOutcome::kIgnored;
  return standing == Standing::kExcluded ? RowOutcome::kFoundNegative : RowOutcome::kFoundPositive;
}

/// The rows (a I + b N) X, where N holds the neighbors' shares. They are never built.
class BlendedRows : public Rows {
 public:
  explicit BlendedRows(const ReviewFeatures& features)
      : own_(sparse_view(features.own.matrix)), neighbors_(sparse_view(features.neighbors)) {}

  [[nodiscard]] std::size_t count() const override { return own_->count(); }
  [[nodiscard]] std::size_t columns() const override { return own_->columns(); }

  void multiply(std::span<const float> weights, std::span<float> scores) const override {
    std::vector<float> nearby(count());
    own_->multiply(weights, scores);
    neighbors_->multiply(scores, nearby);
    std::ranges::transform(scores, nearby, scores.begin(), blend);
  }

  void add_rows(std::span<const float> factors, std::span<float> sums) const override {
    std::vector<float> blended(count());
    neighbors_->add_rows(factors, blended);
    std::ranges::transform(factors, blended, blended.begin(), blend);
    own_->add_rows(blended, sums);
  }

  void copy_row(std::size_t i, std::span<float> out) const override {
    std::vector<float> factors(count());
    factors[i] = 1;
    std::ranges::fill(out, 0.0F);
    add_rows(factors, out);
  }

 private:
  /// These weights keep a row at about length 1.
  static float blend(float own, float nearby) { return (0.82F * own) + (0.57F * nearby); }

  std::unique_ptr<Rows> own_;
  std::unique_ptr<Rows> neighbors_;
};

std::vector<double> chances_of(std::span<const float> held_out, std::span<const Standing> standings) {
  std::vector<float> scores;
  std::vector<std::uint8_t> labels;
  for (std::size_t row = 0; row < standings.size(); ++row) {
    if (standings[row] == Standing::kUndecided) continue;
    scores.push_back(held_out[row]);
    labels.push_back(counts_as_relevant(standings[row]) ? 1 : 0);
  }
  std::vector<double> chances(held_out.size());
  std::ranges::transform(held_out, chances.begin(), Platt(scores, labels));
  return chances;
}

}  // namespace

void ReviewRanking::put_first(const std::vector<bool>& is_urgent) {
  if (is_urgent.empty()) return;
  std::vector<std::pair<std::size_t, double>> rows;
  for (std::size_t k = 0; k < order.size(); ++k) rows.emplace_back(order[k], count.probabilities[k]);
  std::ranges::stable_partition(rows, [&](const auto& each) { return is_urgent[each.first]; });
  for (std::size_t k = 0; k < order.size(); ++k) std::tie(order[k], count.probabilities[k]) = rows[k];
}

ReviewFeatures::ReviewFeatures(const Context& context, const ScreenInput& input)
    : own(input.is_svmlight
              ? numeric_features(input.svmlight_values)
              : review_features(context, Stems(context, input.papers, input.has_comparable_terms))) {
  constexpr std::size_t kNeighbors = 10;
  constexpr std::size_t kMostPapersOfAWord = 300;
  check_features(context, own);
  if (!input.is_svmlight)
    neighbors =
        shares_of_nearest(nearest_rows(context, own.matrix, kNeighbors, kMostPapersOfAWord), kNeighbors, 1);
}

ReviewRanking rank_review(const Context& context, const ReviewFeatures& features,
                          std::span<const Standing> standings, const ScreenOptions& options) {
  FitOptions fit{.tolerance = 1e-2};
  if (options.classifier == Classifier::kSvm)
    fit = {.loss = Loss::kSquaredHinge, .cost = 0.1, .tolerance = 1e-2};
  const auto rows = features.neighbors.values.empty() ? sparse_view(features.own.matrix)
                                                      : std::make_unique<BlendedRows>(features);
  Targets targets = review_targets(standings);
  std::vector<std::uint8_t> classes;
  std::vector<RowOutcome> outcomes;
  ReviewRanking ranking;
  for (const Standing standing : standings) {
    if (standing == Standing::kUndecided) ranking.order.push_back(classes.size());
    // The relevant papers are dealt in one run, so that no fold gets them all.
    classes.push_back(
        static_cast<std::uint8_t>(counts_as_relevant(standing) ? Standing::kPositive : standing));
    outcomes.push_back(outcome_of(standing));
  }
  ranking.model = fit_linear(*rows, targets, fit);
  if (std::ranges::count_if(standings, counts_as_relevant) > 1) {
    Folds folds(context, *rows, classes, options.folds, options.seed);
    folds.fit([&](std::size_t) { return targets; }, fit);
    ranking.held_out = folds.held_out_scores();
  } else {
    // A lone positive cannot be held out, and its own score says nothing.
    ranking.held_out = ranking.model.scores(*rows);
    std::ranges::replace(outcomes, RowOutcome::kKnownPositive, RowOutcome::kIgnored);
  }
  ranking.chances = chances_of(ranking.held_out, standings);
  ranking.count = estimate_remaining(ranking.held_out, outcomes, options.seed);
  ranking.order = by_falling_score(ranking.order, ranking.model.scores(*rows));

  for (std::size_t round = 0; round < options.em_rounds; ++round) {
    Targets soft = targets;
    for (std::size_t k = 0; k < ranking.order.size(); ++k) {
      const std::size_t row = ranking.order[k];
      soft.positive[row] = targets.negative[row] * static_cast<float>(ranking.count.probabilities[k]);
      soft.negative[row] -= soft.positive[row];
    }
    ranking.model = fit_linear(*rows, soft, fit);
    ranking.order = by_falling_score(ranking.order, ranking.model.scores(*rows));
  }
  return ranking;
}

}  // namespace forelink
