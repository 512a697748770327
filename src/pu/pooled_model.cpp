#include "pu/pooled_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "pu/linear.h"

namespace forelink {
namespace {

constexpr double kPooledPenalty = 0.3;

double weighted_sum(std::span<const float> row, std::span<const double> weights) {
  return std::inner_product(row.begin(), row.end(), weights.begin(), 0.0);
}

/// Solves a positive definite system, of which only the upper triangle is given, by elimination.
std::vector<double> solve_symmetric(std::vector<std::vector<double>> matrix, std::vector<double> values) {
  const std::size_t size = values.size();
  for (std::size_t k = 0; k < size; ++k) {
    for (std::size_t i = k + 1; i < size; ++i) {
      const double factor = matrix[k][i] / matrix[k][k];
      for (std::size_t j = i; j < size; ++j) matrix[i][j] -= factor * matrix[k][j];
      values[i] -= factor * values[k];
    }
  }
  for (std::size_t k = size; k-- > 0;) {
    for (std::size_t j = k + 1; j < size; ++j) values[k] -= matrix[k][j] * values[j];
    values[k] /= matrix[k][k];
  }
  return values;
}

struct PooledSample {
  /// Returns the penalized log likelihood, and writes the step of Fisher scoring.
  double evaluate(std::span<const double> weights, double ceiling, std::vector<double>& step) const {
    const std::size_t size = weights.size();
    std::vector information(size, std::vector<double>(size));
    std::vector<double> gradient(size);
    double likelihood = 0;
    for (std::size_t j = 0; j < size; ++j) {
      information[j][j] = kPooledPenalty;
      gradient[j] = -kPooledPenalty * weights[j];
      likelihood -= kPooledPenalty * weights[j] * weights[j] / 2;
    }
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const auto row = rows->row(i);
      const double p = sigmoid(std::clamp(weighted_sum(row, weights), -30.0, 30.0));
      const double g = ceiling * p;
      const double lean = counts[i] * (1 - p) / (1 - g);
      likelihood += counts[i] * std::log(labels[i] != 0 ? g : 1 - g);
      for (std::size_t j = 0; j < size; ++j) {
        gradient[j] += lean * (labels[i] - g) * row[j];
        const double factor = lean * g * (1 - p) * row[j];
        for (std::size_t k = j; k < size; ++k) information[j][k] += factor * row[k];
      }
    }
    step = solve_symmetric(std::move(information), std::move(gradient));
    return likelihood;
  }

  /// Improves the weights, and returns their likelihood.
  double fit(std::vector<double>& weights, double ceiling) const {
    std::vector<double> step;
    double best = evaluate(weights, ceiling, step);
    for (int round = 0; round < 50; ++round) {
      std::vector<double> tried(weights.size());
      std::ranges::transform(weights, step, tried.begin(), std::plus());
      std::vector<double> next_step;
      const double likelihood = evaluate(tried, ceiling, next_step);
      const double gain = likelihood - best;
      if (gain > 0) {
        best = likelihood;
        weights = std::move(tried);
        step = std::move(next_step);
      } else {
        for (double& value : step) value /= 2;
      }
      if (std::abs(gain) < 0.05) break;
    }
    return best;
  }

  /// The share of known pairs among the best pairs, down to this part of the known ones.
  [[nodiscard]] double top_share(std::span<const double> weights, double part) const {
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t i = 0; i < labels.size(); ++i)
      ranked.emplace_back(-weighted_sum(rows->row(i), weights), i);
    std::ranges::sort(ranked);
    const auto all = static_cast<double>(std::ranges::count(labels, 1));
    const double wanted = std::max(all * part, std::min(40.0, all / 2));
    double known = 0;
    double pairs = 0;
    for (std::size_t k = 0; known < wanted; ++k) {
      known += labels[ranked[k].second];
      pairs += counts[ranked[k].second];
    }
    return known / pairs;
  }

  const Matrix* rows;
  Labels labels;
  std::span<const float> counts;
};

}  // namespace

PooledModel::PooledModel(const Matrix& rows, Labels labels, std::span<const float> counts)
    : weights_(rows.columns()) {
  const PooledSample sample{&rows, labels, counts};
  double best = sample.fit(weights_, 1);
  const double first_share = sample.top_share(weights_, 1.0 / 8);
  std::vector<double> weights = weights_;
  for (const double factor : {2.3, 1.7, 1.4, 1.25, 1.12, 1.0}) {
    const double ceiling = first_share * factor;
    if (ceiling >= 1) continue;
    if (const double likelihood = sample.fit(weights, ceiling); likelihood > best)
      std::tie(best, weights_, ceiling_) = std::tie(likelihood, weights, ceiling);
  }

  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const double g = ceiling_ * sigmoid(score(rows.row(i)));
    sum += counts[i] * g;
    squares += counts[i] * g * g;
  }
  const double share = sample.top_share(weights_, 1.0 / 8);
  sharpness_ = std::min(1.0, squares / sum / share);
  // If all the best pairs were true, their known share would be c. The blunter the scores, the fewer are.
  const double of_eighth = share / (1 - (0.18 * (1 - sharpness_)));
  const double of_sixteenth = sample.top_share(weights_, 1.0 / 16) / (1 - (0.11 * (1 - sharpness_)));
  // The ceiling is a third estimate, where the curve comes near it.
  frequency_ = std::min(0.95, std::cbrt(of_eighth * of_sixteenth * std::min(ceiling_, 1.35 * share)));
}

float PooledModel::score(std::span<const float> row) const {
  return static_cast<float>(weighted_sum(row, weights_));
}

double PooledModel::probability(float score) const {
  double f = ceiling_ * sigmoid(score) / frequency_;
  // A smooth cap at 1 keeps the order of the best pairs.
  if (f > 0.9) f = 1 - (0.1 * std::exp((0.9 - f) / 0.1));
  return f * (1 - frequency_) / (1 - (f * frequency_));
}

}  // namespace forelink
