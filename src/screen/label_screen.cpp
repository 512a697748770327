#include "screen/label_screen.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "pu/folds.h"
#include "pu/metrics.h"
#include "pu/priors.h"
#include "pu/shares.h"

namespace forelink {
namespace {

constexpr std::size_t kScoreBins = 10;

/// The penalty is strong, because a model that fits the labels closely learns to tell the known positives
/// from the hidden ones.
FitOptions fit_options(Classifier classifier) {
  if (classifier == Classifier::kSvm) return {.loss = Loss::kSquaredHinge, .cost = 0.03, .tolerance = 1e-2};
  return {.cost = 0.3, .tolerance = 1e-2};
}

/// Weighs the rows so that both classes have the same total weight, and the mean weight is 1.
Targets balanced(std::span<const float> shares) {
  const auto rows = static_cast<float>(shares.size());
  const float positives = std::accumulate(shares.begin(), shares.end(), 0.0F);
  Targets targets(shares.size());
  for (std::size_t i = 0; i < shares.size(); ++i) {
    targets.positive[i] = shares[i] * rows / (2 * positives);
    targets.negative[i] = (1 - shares[i]) * rows / (2 * std::max(rows - positives, 1.0F));
  }
  return targets;
}

/// The share of positives is estimated from the held-out scores of the known positives and the pile. Papers
/// that the reviewer included count as part of the pile, since they are not a random sample.
struct PileScores : HeldOut {
  PileScores(std::span<const float> all, std::span<const Standing> standings, const ScreenOptions& options)
      : HeldOut{{}, {}, options.seed} {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (standings[i] == Standing::kNegative) continue;
      scores.push_back(all[i]);
      labels.push_back(standings[i] == Standing::kPositive ? 1 : 0);
      if (standings[i] != Standing::kPositive) pile.push_back(all[i]);
      if (standings[i] == Standing::kUndecided) undecided.push_back(all[i]);
    }
  }

  std::vector<float> pile;
  std::vector<float> undecided;
};

/// The labeling model's probabilities, with their odds scaled so that the pile's mean is the estimated share.
class Probabilities {
 public:
  Probabilities(PileScores& evidence, double share) : model_(&evidence.model()) {
    std::vector<double> odds(evidence.pile.size());
    std::ranges::transform(evidence.pile, odds.begin(),
                           [&](float score) { return std::exp(model_->log_odds(score)); });
    double low = -16;
    double high = 16;
    for (int k = 0; k < 30; ++k) {
      shift_ = (low + high) / 2;
      const double against = std::exp(-shift_);
      double sum = 0;
      for (const double each : odds) sum += each / (each + against);
      (sum < share * static_cast<double>(odds.size()) ? low : high) = shift_;
    }
  }

  double operator()(float score) const { return sigmoid(model_->log_odds(score) + shift_); }

 private:
  const LabelingModel* model_;
  double shift_ = 0;
};

/// Refits with the undecided papers as soft positives. Each fold assigns the sorted probabilities in the
/// order of its own model. A paper's own probability comes from a model that saw the fold's labels, and would
/// leak them.
void run_em_round(const Context& context, Folds& folds, const Rows& rows, std::span<const Standing> standings,
                  std::span<const float> known, const std::vector<std::size_t>& undecided,
                  const ScreenOptions& options) {
  PileScores evidence(folds.held_out_scores(), standings, options);
  const double share = estimate_share(context, options.estimator, evidence);
  std::vector<float> chances(undecided.size());
  std::ranges::transform(evidence.undecided, chances.begin(), Probabilities(evidence, share));
  std::ranges::sort(chances, std::greater());
  folds.fit(
      [&](std::size_t fold) {
        std::vector<float> shares(known.begin(), known.end());
        const auto order = by_falling_score(undecided, folds.model(fold).scores(rows));
        for (std::size_t k = 0; k < order.size(); ++k) shares[order[k]] = chances[k];
        return balanced(shares);
      },
      fit_options(options.classifier));
}

/// Each bin has the same number of known positives. The lowest, with most of the pile, is split in three.
std::vector<ScoreBin> score_bins(PileScores& evidence) {
  const auto labeled = sorted_scores(1, evidence.scores, evidence.labels);
  const std::size_t count = std::clamp<std::size_t>(labeled.size() / 8, 2, kScoreBins);
  const float lowest = std::ranges::min(evidence.scores);
  const float first = labeled[labeled.size() / count];
  std::vector<float> edges{std::lerp(lowest, first, 0.5F), std::lerp(lowest, first, 0.75F)};
  for (std::size_t k = 1; k < count; ++k) edges.push_back(labeled[k * labeled.size() / count]);

  std::vector<ScoreBin> bins(edges.size() + 1);
  for (std::size_t i = 0; i < evidence.scores.size(); ++i) {
    const float score = evidence.scores[i];
    ScoreBin& bin = bins[static_cast<std::size_t>(std::ranges::upper_bound(edges, score) - edges.begin())];
    const auto papers = static_cast<double>(++bin.papers);
    bin.score += (score - bin.score) / papers;
    bin.labeled_share += (evidence.labels[i] - bin.labeled_share) / papers;
  }
  std::erase_if(bins, [](const ScoreBin& bin) { return bin.papers == 0; });
  for (ScoreBin& bin : bins) {
    bin.plain_model = evidence.platt()(bin.score);
    bin.labeling_model = evidence.model().labeled_probability(static_cast<float>(bin.score));
  }
  return bins;
}

void describe_pile_scores(const Context& context, const ScreenOptions& options, PileScores& evidence,
                          LabelSummary& summary) {
  summary.positives = evidence.scores.size() - evidence.pile.size();
  summary.auc = rank_metrics(evidence.scores, evidence.labels).auc;
  summary.estimates = estimate_shares(context, options, evidence);
  summary.estimators_disagree = disagree_widely(summary.estimates);
  summary.label_frequency = frequency_from_share(summary.estimates.at(options.estimator), evidence.labels);
  summary.plain_label_frequency =
      elkan_noto_frequencies(evidence.platt(), evidence.scores, evidence.labels)[0];
  summary.calibration = score_bins(evidence);
}

}  // namespace

std::vector<std::size_t> by_falling_score(std::vector<std::size_t> rows, std::span<const float> scores) {
  std::ranges::stable_sort(rows, std::greater(), [&](std::size_t row) { return scores[row]; });
  return rows;
}

void LabelScreen::list(std::span<const std::size_t> order, std::span<const double> probabilities, double low,
                       double high) {
  for (std::size_t k = 0; k < order.size(); ++k) {
    summary.remaining += probabilities[k];
    rows.push_back({order[k], 0, 1, probabilities[k], summary.remaining, {}});
  }
  for (ScreenedPaper& row : rows) row.expected_recall /= summary.remaining;
  const auto undecided = static_cast<double>(order.size());
  summary.remaining_low = std::floor(std::min(low, summary.remaining));
  summary.remaining_high = std::min(std::ceil(std::max(high, summary.remaining)), undecided);
  summary.positive_share = summary.remaining / std::max(undecided, 1.0);
}

LabelScreen summarize_count(const Context& context, const ScreenOptions& options,
                            std::span<const float> scores, std::span<const Standing> standings,
                            std::span<const std::size_t> order, RemainingCount count) {
  LabelScreen result;
  LabelSummary& summary = result.summary;
  PileScores evidence(scores, standings, options);
  const std::string usual = share_estimators()[0];
  if (!evidence.pile.empty() && (options.compares_estimators || options.estimator != usual)) {
    describe_pile_scores(context, options, evidence, summary);
  } else {
    summary.positives = evidence.scores.size() - evidence.pile.size();
    summary.auc = rank_metrics(evidence.scores, evidence.labels).auc;
  }
  const auto found = static_cast<double>(std::ranges::count(standings, Standing::kIncluded));
  const auto pile = std::max(1.0, static_cast<double>(evidence.pile.size()));
  summary.estimates[usual] = (found + count.median) / pile;
  summary.estimators_disagree = disagree_widely(summary.estimates);
  if (const auto share = summary.estimates.find(options.estimator); share != summary.estimates.end()) {
    if (options.estimator != usual) scale_odds(count.probabilities, (share->second * pile) - found);
    summary.label_frequency = frequency_from_share(share->second, evidence.labels);
  }
  result.list(order, count.probabilities, count.low, count.high);
  return result;
}

LabelScreen screen_label(const Context& context, const Features& features,
                         std::span<const Standing> standings, const ScreenOptions& options) {
  std::vector<std::uint8_t> classes;
  std::vector<float> known;
  std::vector<std::size_t> undecided;
  for (const Standing standing : standings) {
    if (standing == Standing::kUndecided) undecided.push_back(known.size());
    classes.push_back(static_cast<std::uint8_t>(standing));
    known.push_back(standing == Standing::kPositive ? 1 : 0);
  }
  const auto rows = sparse_view(features.matrix);
  Folds folds(context, *rows, classes, options.folds, options.seed);
  folds.fit([&](std::size_t) { return balanced(known); }, fit_options(options.classifier));
  for (std::size_t round = 0; round < options.em_rounds; ++round)
    run_em_round(context, folds, *rows, standings, known, undecided, options);

  const auto& scores = folds.held_out_scores();
  PileScores evidence(scores, standings, options);
  LabelScreen result;
  LabelSummary& summary = result.summary;
  describe_pile_scores(context, options, evidence, summary);
  const Probabilities probability(evidence, summary.estimates.at(options.estimator));
  const auto order = by_falling_score(undecided, scores);
  std::vector<double> probabilities(order.size());
  std::ranges::transform(order, probabilities.begin(),
                         [&](std::size_t row) { return probability(scores[row]); });
  const auto count = evidence.model().positives_among(evidence.undecided);
  result.list(order, probabilities, count.low, count.high);
  parallel_blocks(context, result.rows.size(), 256, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (ScreenedPaper& each : std::span(result.rows).subspan(begin, end - begin))
      each.words = driving_words(features, folds.model(folds.fold_of(each.paper)).weights, each.paper);
  });
  return result;
}

}  // namespace forelink
