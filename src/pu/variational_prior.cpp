#include "pu/variational_prior.h"

#include <algorithm>
#include <cmath>

#include "compute/adam.h"

namespace forelink {
namespace {

constexpr double kRate = 0.05;
/// The rate has halved after three times this many steps.
constexpr double kSettlingSteps = 50;
constexpr float kWinMemory = 0.8F;
/// The posteriors start as if they had seen this many embeddings.
constexpr double kStartingEvidence = 1000;

}  // namespace

VariationalPrior::VariationalPrior(const Matrix& embeddings, std::span<const std::uint8_t> labeled)
    : parameters(kConcentrationRow + 1, embeddings.columns()),
      moments(adam_moments(parameters.values().size())),
      wins(1, 2) {
  const auto rows = static_cast<double>(embeddings.rows());
  const auto labeled_rows = static_cast<double>(std::ranges::count(labeled, 1));
  const std::array counts{labeled_rows, rows - labeled_rows};
  for (std::size_t d = 0; d < embeddings.columns(); ++d) {
    std::array<double, 2> sums{};
    double squares = 0;
    for (std::size_t i = 0; i < embeddings.rows(); ++i) {
      sums[labeled[i] != 0 ? 0 : 1] += embeddings(i, d);
      squares += static_cast<double>(embeddings(i, d)) * embeddings(i, d);
    }
    const double variance = std::max(1e-8, (squares / rows) - std::pow((sums[0] + sums[1]) / rows, 2));
    for (std::size_t k = 0; k < 2; ++k) {
      const auto set = [&](MixtureRow row, double value) {
        parameters((k * kRowsPerComponent) + row, d) = static_cast<float>(value);
      };
      set(kMean, sums[k] / std::max(1.0, counts[k]));
      set(kLogSpread, std::log(variance / kStartingEvidence) / 2);
      set(kLogShape, std::log(kStartingEvidence / 2));
      set(kLogPrecision, -std::log(variance));
    }
  }
  for (std::size_t k = 0; k < 2; ++k) {
    parameters(kConcentrationRow, k) =
        static_cast<float>(std::log(2 + (kStartingEvidence * counts[k] / rows)));
  }
}

double VariationalPrior::step(const MixtureDraw& draw, const MixtureSums& sums, double population,
                              std::size_t number) {
  Matrix gradient;
  const double loss = draw.negative_elbo(sums, population, gradient);
  Matrix change(parameters.rows(), parameters.columns());
  adam_update({number, kRate / std::sqrt(1 + (static_cast<double>(number) / kSettlingSteps))},
              gradient.values(), moments, change.values());
  // The other parameters are logarithms. A mean has the embeddings' unit, so it moves in standard deviations.
  for (std::size_t k = 0; k < 2; ++k) {
    for (std::size_t d = 0; d < parameters.columns(); ++d) {
      change((k * kRowsPerComponent) + kMean, d) *=
          std::exp(-parameters((k * kRowsPerComponent) + kLogPrecision, d) / 2);
    }
    wins(0, k) = (kWinMemory * wins(0, k)) + static_cast<float>(sums.labeled_wins[k]);
  }
  std::ranges::transform(parameters.values(), change.values(), parameters.values().begin(), std::plus());
  return loss;
}

double VariationalPrior::estimate() const {
  const std::size_t positive = wins(0, 1) > wins(0, 0) ? 1 : 0;
  return 1 / (1 + std::exp(static_cast<double>(parameters(kConcentrationRow, 1 - positive) -
                                               parameters(kConcentrationRow, positive))));
}

}  // namespace forelink
