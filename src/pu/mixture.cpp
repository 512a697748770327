#include "pu/mixture.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

namespace forelink {
namespace {

double digamma(double x) {
  return Eigen::numext::digamma(x);
}

double trigamma(double x) {
  return Eigen::numext::zeta(2.0, x);
}

double log_sum(double x, double y) {
  return std::max(x, y) + std::log1p(std::exp(-std::abs(x - y)));
}

std::size_t row_of(std::size_t component, MixtureRow row) {
  return (component * kRowsPerComponent) + row;
}

double exp_at(const Matrix& parameters, std::size_t row, std::size_t column) {
  return std::exp(static_cast<double>(parameters(row, column)));
}

}  // namespace

MixtureNoise::MixtureNoise(const Matrix& parameters, Random& random) {
  for (std::size_t k = 0; k < 2; ++k) {
    for (std::size_t d = 0; d < parameters.columns(); ++d) {
      normals.push_back(random.normal());
      precisions.emplace_back(exp_at(parameters, row_of(k, kLogShape), d), random);
    }
    weights[k] = GammaNoise(exp_at(parameters, kConcentrationRow, k), random);
  }
}

void MixtureSums::add(const MixtureSums& other) {
  count += other.count;
  log_likelihood += other.log_likelihood;
  for (std::size_t k = 0; k < 2; ++k) {
    shares[k] += other.shares[k];
    labeled_wins[k] += other.labeled_wins[k];
  }
  std::ranges::transform(first.values(), other.first.values(), first.values().begin(), std::plus());
  std::ranges::transform(second.values(), other.second.values(), second.values().begin(), std::plus());
}

MixtureDraw::MixtureDraw(const Matrix& parameters, const MixtureNoise& noise)
    : parameters_(&parameters), noise_(&noise), means_(2, parameters.columns()), precisions_(means_) {
  for (std::size_t k = 0, at = 0; k < 2; ++k) {
    for (std::size_t d = 0; d < parameters.columns(); ++d, ++at) {
      means_(k, d) = static_cast<float>(parameters(row_of(k, kMean), d) +
                                        (exp_at(parameters, row_of(k, kLogSpread), d) * noise.normals[at]));
      const double shape = exp_at(parameters, row_of(k, kLogShape), d);
      const double log_precision =
          noise.precisions[at].at(shape).log - std::log(shape) + parameters(row_of(k, kLogPrecision), d);
      precisions_(k, d) = static_cast<float>(std::exp(log_precision));
      log_peaks_[k] += (log_precision - std::log(2 * std::numbers::pi)) / 2;
    }
    log_weights_[k] = noise.weights[k].at(exp_at(parameters, kConcentrationRow, k)).log;
  }
  const double total = log_sum(log_weights_[0], log_weights_[1]);
  for (double& weight : log_weights_) weight -= total;
}

void MixtureDraw::add(std::span<const float> embedding, bool is_labeled, MixtureSums& sums, float weight,
                      std::span<float> errors) const {
  const float* h = embedding.data();
  const std::size_t size = embedding.size();
  std::array<double, 2> log_densities{};
  for (std::size_t k = 0; k < 2; ++k) {
    const float* mean = means_.row(k).data();
    const float* precision = precisions_.row(k).data();
    float distance = 0;
#pragma omp simd reduction(+ : distance) simdlen(16)
    for (std::size_t d = 0; d < size; ++d) distance += precision[d] * (h[d] - mean[d]) * (h[d] - mean[d]);
    log_densities[k] = log_peaks_[k] - (distance / 2);
  }
  const double total = log_sum(log_densities[0] + log_weights_[0], log_densities[1] + log_weights_[1]);
  ++sums.count;
  sums.log_likelihood += total;
  if (is_labeled) ++sums.labeled_wins[log_densities[1] > log_densities[0] ? 1 : 0];
  for (std::size_t k = 0; k < 2; ++k) {
    const auto share = static_cast<float>(std::exp(log_densities[k] + log_weights_[k] - total));
    if (share < 1e-12F) continue;
    const float* mean = means_.row(k).data();
    float* first = sums.first.row(k).data();
    float* second = sums.second.row(k).data();
    sums.shares[k] += share;
#pragma omp simd
    for (std::size_t d = 0; d < size; ++d) {
      first[d] += share * (h[d] - mean[d]);
      second[d] += share * (h[d] - mean[d]) * (h[d] - mean[d]);
    }
    for (std::size_t d = 0; weight != 0 && d < size; ++d)
      errors[d] += weight * share * precisions_(k, d) * (h[d] - mean[d]);
  }
}

double MixtureDraw::negative_elbo(const MixtureSums& sums, double population, Matrix& gradient) const {
  const Matrix& parameters = *parameters_;
  const auto count = static_cast<double>(std::max<std::size_t>(sums.count, 1));
  gradient = Matrix(parameters.rows(), parameters.columns());
  const auto set = [&](std::size_t row, std::size_t d, double of_divergence, double of_likelihood) {
    gradient(row, d) = static_cast<float>((of_divergence / population) - (of_likelihood / count));
  };
  const double all_alpha =
      exp_at(parameters, kConcentrationRow, 0) + exp_at(parameters, kConcentrationRow, 1);
  double divergence = std::lgamma(all_alpha) - std::lgamma(4.0);
  for (std::size_t k = 0, at = 0; k < 2; ++k) {
    for (std::size_t d = 0; d < parameters.columns(); ++d, ++at) {
      const double m = parameters(row_of(k, kMean), d);
      const double s = exp_at(parameters, row_of(k, kLogSpread), d);
      const double by_mean = precisions_(k, d) * sums.first(k, d);
      divergence += (((s * s) + (m * m) - 1) / 2) - std::log(s);
      set(row_of(k, kMean), d, m, by_mean);
      set(row_of(k, kLogSpread), d, (s * s) - 1, by_mean * s * noise_->normals[at]);

      const double a = exp_at(parameters, row_of(k, kLogShape), d);
      const double precision = exp_at(parameters, row_of(k, kLogPrecision), d);
      const double by_log_precision = (sums.shares[k] - (precisions_(k, d) * sums.second(k, d))) / 2;
      divergence += ((a - 1) * digamma(a)) - std::lgamma(a) + std::log(a / precision) + precision - a;
      set(row_of(k, kLogShape), d, (a * (((a - 1) * trigamma(a)) - 1)) + 1,
          by_log_precision * (noise_->precisions[at].at(a).slope - 1));
      set(row_of(k, kLogPrecision), d, precision - 1, by_log_precision);
    }
    const double alpha = exp_at(parameters, kConcentrationRow, k);
    const double surplus = sums.shares[k] - (static_cast<double>(sums.count) * std::exp(log_weights_[k]));
    divergence += ((alpha - 2) * (digamma(alpha) - digamma(all_alpha))) - std::lgamma(alpha);
    set(kConcentrationRow, k,
        alpha * (((alpha - 2) * trigamma(alpha)) - ((all_alpha - 4) * trigamma(all_alpha))),
        surplus * noise_->weights[k].at(alpha).slope);
  }
  return (divergence / population) - (sums.log_likelihood / count);
}

}  // namespace forelink
