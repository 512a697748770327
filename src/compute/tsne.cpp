#include "compute/tsne.h"

#include <algorithm>
#include <cmath>

#include "base/progress.h"
#include "base/random.h"

namespace forelink {
namespace {

constexpr double kPerplexity = 30;
constexpr std::size_t kSteps = 600;
constexpr std::size_t kExaggeratedSteps = 200;

/// Replaces the squared distances from point `own` by Gaussian weights that sum to 1 and have this entropy.
void weigh_neighbors(std::span<float> row, std::size_t own, double entropy) {
  row[own] = std::numeric_limits<float>::infinity();
  const float nearest = std::ranges::min(row);
  const std::vector<float> distances(row.begin(), row.end());
  double low = -30;
  double high = 30;
  for (int k = 0; k < 24; ++k) {
    const auto precision = static_cast<float>(std::exp((low + high) / 2));
    double sum = 0;
    double energy = 0;
    for (std::size_t j = 0; j < row.size(); ++j) {
      const float exponent = std::min(precision * (distances[j] - nearest), 60.0F);
      sum += row[j] = std::exp(-exponent);
      energy += row[j] * exponent;
    }
    for (float& weight : row) weight = static_cast<float>(weight / sum);
    (std::log(sum) + (energy / sum) > entropy ? low : high) = (low + high) / 2;
  }
}

Matrix affinities(const Matrix& points) {
  const std::size_t count = points.rows();
  Matrix p(count, count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      for (std::size_t d = 0; d < points.columns(); ++d)
        p(i, j) += (points(i, d) - points(j, d)) * (points(i, d) - points(j, d));
    }
    weigh_neighbors(p.row(i), i, std::log(std::clamp(static_cast<double>(count - 1) / 3, 1.0, kPerplexity)));
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j)
      p(i, j) = p(j, i) = (p(i, j) + p(j, i)) / static_cast<float>(2 * count);
  }
  return p;
}

/// Returns the gradient of KL(P || Q) by the places, which have a row for each of the two coordinates.
Matrix gradient_at(const Matrix& p, const Matrix& places, float exaggeration) {
  const std::size_t count = p.rows();
  const float* x = places.row(0).data();
  const float* y = places.row(1).data();
  Matrix pull(2, count);
  Matrix push(2, count);
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      const float dx = x[i] - x[j];
      const float dy = y[i] - y[j];
      const float q = 1 / (1 + (dx * dx) + (dy * dy));
      total += j != i ? q : 0;
      pull(0, j) -= p(i, j) * q * dx;
      pull(1, j) -= p(i, j) * q * dy;
      push(0, j) -= q * q * dx;
      push(1, j) -= q * q * dy;
    }
  }
  std::ranges::transform(pull.values(), push.values(), pull.values().begin(), [&](float toward, float away) {
    return static_cast<float>(4 * ((exaggeration * toward) - (away / total)));
  });
  return pull;
}

}  // namespace

Matrix tsne(const Context& context, const Matrix& points, std::uint64_t seed) {
  const std::size_t count = points.rows();
  if (count < 2) return {count, 2};
  const Matrix p = affinities(points);
  Random random(seed);
  Matrix places(2, count);
  for (float& value : places.values()) value = static_cast<float>(1e-4 * random.normal());
  std::vector<float> velocities(2 * count);
  std::vector<float> gains(2 * count, 1);
  const float rate = std::max(static_cast<float>(count) / 16, 1.0F);
  Progress progress(context, "Laying out the pair embeddings", kSteps);
  for (std::size_t step = 0; step < kSteps; ++step, progress.advance()) {
    const bool early = step < kExaggeratedSteps;
    const Matrix gradient = gradient_at(p, places, early ? 12 : 1);
    for (std::size_t k = 0; k < gains.size(); ++k) {
      const float slope = gradient.values()[k];
      gains[k] = slope * velocities[k] < 0 ? gains[k] + 0.2F : std::max(0.8F * gains[k], 0.01F);
      velocities[k] = ((early ? 0.5F : 0.8F) * velocities[k]) - (rate * gains[k] * slope);
      places.values()[k] += velocities[k];
    }
  }
  return transpose(places.view());
}

}  // namespace forelink
