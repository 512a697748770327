#include "pu/classifiers.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/progress.h"
#include "compute/adam.h"
#include "pu/folds.h"
#include "pu/priors.h"
#include "pu/risk.h"

namespace forelink {
namespace {

/// Each row counts as a positive with the weight `share_of(row)`, and as a negative with the rest.
template <typename Share>
Targets soft_targets(std::size_t rows, Share share_of) {
  Targets targets(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    targets.positive[i] = static_cast<float>(share_of(i));
    targets.negative[i] = 1 - targets.positive[i];
  }
  return targets;
}

FitOptions logistic(FitOptions options) {
  options.loss = Loss::kLogistic;
  return options;
}

/// Weights that make every row positive would send the bias to infinity, so a hundredth of the rows stay
/// negative.
Linear fit_by_propensity(const Rows& rows, Labels labels, const std::vector<double>& propensities,
                         const FitOptions& options) {
  double positives = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) positives += labels[i] / propensities[i];
  const double scale = std::min(1.0, 0.99 * static_cast<double>(labels.size()) / positives);
  return fit_linear(
      rows, soft_targets(labels.size(), [&](std::size_t i) { return scale * labels[i] / propensities[i]; }),
      logistic(options));
}

}  // namespace

PuClassifier elkan_noto_rescaled(const Context& context, const Rows& rows, Labels labels, Frequency estimate,
                                 const FitOptions& options, std::uint64_t seed) {
  const auto scores = cross_validated_scores(context, rows, labels, options, seed);
  const Platt g(scores, labels);
  const double c = elkan_noto_frequencies(g, scores, labels)[static_cast<std::size_t>(estimate)];
  Linear model = fit_linear(rows, Targets(labels), options);
  for (float& weight : model.weights) weight *= static_cast<float>(g.slope);
  model.bias = static_cast<float>((g.slope * model.bias) + g.intercept);
  return {model, c};
}

PuClassifier elkan_noto_reweighted(const Context& context, const Rows& rows, Labels labels,
                                   Frequency estimate, const FitOptions& options, std::uint64_t seed) {
  const auto scores = cross_validated_scores(context, rows, labels, options, seed);
  const Platt g(scores, labels);
  const double c = elkan_noto_frequencies(g, scores, labels)[static_cast<std::size_t>(estimate)];
  const auto weight = [&](std::size_t i) {
    const double labeled = std::min(g(scores[i]), 1 - 1e-9);
    return labels[i] != 0 ? 1 : std::min(1.0, (1 - c) / c * labeled / (1 - labeled));
  };
  return {fit_linear(rows, soft_targets(labels.size(), weight), logistic(options))};
}

PuClassifier scar_c(const Rows& rows, Labels labels, double frequency, const FitOptions& options) {
  return {fit_by_propensity(rows, labels, std::vector(labels.size(), frequency), options)};
}

PuClassifier sar_em(const Context& context, const Rows& rows, const Rows& causes, Labels labels,
                    const FitOptions& options) {
  constexpr int kMostRounds = 500;
  constexpr double kLeastPropensity = 0.05;
  const std::size_t count = labels.size();
  // A few steps from the last round's models raise the likelihood, which is all that EM needs.
  FitOptions brief = logistic(options);
  brief.most_steps = 4;
  const double labeled_share =
      static_cast<double>(std::ranges::count(labels, 1)) / static_cast<double>(count);
  std::vector<double> propensities(count, (1 + labeled_share) / 2);
  Linear classifier = fit_by_propensity(rows, labels, propensities, options);
  Linear labeler;
  Progress progress(context, "Fitting SAR-EM", kMostRounds);
  double change = 1;
  for (int round = 0; round < kMostRounds && change > 1e-4; ++round, progress.advance()) {
    const auto scores = classifier.scores(rows);
    const Targets classes = soft_targets(count, [&](std::size_t i) {
      const double f = sigmoid(scores[i]);
      return labels[i] != 0 ? 1 : f * (1 - propensities[i]) / (1 - (f * propensities[i]));
    });
    Targets labeling(labels);
    std::ranges::transform(labeling.negative, classes.positive, labeling.negative.begin(), std::multiplies());
    classifier = fit_linear(rows, classes, brief, std::move(classifier));
    labeler = fit_linear(causes, labeling, brief, std::move(labeler));
    const auto logits = labeler.scores(causes);
    change = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const double next = std::clamp(sigmoid(logits[i]), kLeastPropensity, 1 - 1e-6);
      change += std::abs(next - std::exchange(propensities[i], next)) / static_cast<double>(count);
    }
  }
  return {fit_by_propensity(rows, labels, propensities, options)};
}

Linear minimize_risk(const Context& context, const Rows& rows, Labels labels, Risk risk, double share) {
  constexpr std::size_t kSteps = 300;
  constexpr double kRate = 0.02;
  // From zero, a small share pulls every score down to where the sigmoid loss is flat. Logistic regression
  // starts it near the answer.
  Linear model = fit_linear(rows, Targets(labels));
  Matrix moments = adam_moments(rows.columns());
  Matrix bias_moments = adam_moments(1);
  Progress progress(context, "Descending the risk", kSteps);
  for (std::size_t step = 1; step <= kSteps; ++step, progress.advance()) {
    std::vector<float> values = model.scores(rows);
    RiskSums sums;
    for (std::size_t i = 0; i < values.size(); ++i) sums.add(values[i], labels[i] != 0);
    const RiskSlopes slopes(risk, share, sums);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = slopes.at(values[i], labels[i] != 0);
    std::vector<float> gradient(rows.columns());
    rows.add_rows(values, gradient);
    const auto by_bias = static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0));
    const AdamStep settings{step, kRate * (1 - (static_cast<double>(step - 1) / kSteps))};
    adam_update(settings, gradient, moments, model.weights);
    adam_update(settings, std::span(&by_bias, 1), bias_moments, std::span(&model.bias, 1));
  }
  return model;
}

}  // namespace forelink
