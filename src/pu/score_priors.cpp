#include <algorithm>
#include <cmath>
#include <numeric>

#include "pu/priors.h"

namespace forelink {
namespace {

double labeled_per_unlabeled(Labels labels) {
  return static_cast<double>(std::ranges::count(labels, 1)) /
         static_cast<double>(std::ranges::count(labels, 0));
}

constexpr std::size_t kGridPoints = 512;

std::vector<double> smoothed(const std::vector<double>& shares, double width) {
  std::vector<double> kernel(kGridPoints);
  for (std::size_t k = 0; k < kGridPoints; ++k)
    kernel[k] = std::exp(-std::pow(static_cast<double>(k) / width, 2) / 2);
  std::vector<double> density(kGridPoints);
  for (std::size_t i = 0; i < kGridPoints; ++i) {
    for (std::size_t j = 0; j < kGridPoints; ++j) density[i] += shares[j] * kernel[i > j ? i - j : j - i];
  }
  return density;
}

/// Returns labeled density / unlabeled density at each unlabeled score. Both densities use the same kernel,
/// with Silverman's width for the labeled scores, so that smoothing preserves the mixture's proportions.
std::vector<double> density_ratios(const std::vector<float>& labeled, const std::vector<float>& unlabeled) {
  const double low = std::min(labeled.front(), unlabeled.front());
  const double range = std::max(labeled.back(), unlabeled.back()) - low + 1e-9;
  const auto place = [&](float score) {
    return std::min(static_cast<std::size_t>((score - low) / range * kGridPoints), kGridPoints - 1);
  };
  const auto histogram = [&](const std::vector<float>& scores) {
    std::vector<double> shares(kGridPoints);
    for (const float score : scores) shares[place(score)] += 1 / static_cast<double>(scores.size());
    return shares;
  };
  const double spread = (labeled[3 * labeled.size() / 4] - labeled[labeled.size() / 4]) / 1.34;
  const double width = std::max(1.0, 0.9 * spread * std::pow(labeled.size(), -0.2) / range * kGridPoints);
  const auto above = smoothed(histogram(labeled), width);
  const auto below = smoothed(histogram(unlabeled), width);
  std::vector<double> ratios;
  for (const float score : unlabeled) ratios.push_back(above[place(score)] / below[place(score)]);

  // A rolling median over a twentieth of the rows, and then a running maximum from the mean score up.
  const std::size_t reach = unlabeled.size() / 40;
  const std::size_t stride = 1 + (reach / 16);
  const double mean =
      std::accumulate(unlabeled.begin(), unlabeled.end(), 0.0) / static_cast<double>(unlabeled.size());
  std::vector<double> result(ratios.size());
  std::vector<double> window;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    const std::size_t half = std::min({reach, i, ratios.size() - 1 - i});
    window.clear();
    for (std::size_t k = i - (half / stride * stride); k <= i + half; k += stride)
      window.push_back(ratios[k]);
    const auto middle = window.begin() + static_cast<std::ptrdiff_t>(window.size() / 2);
    std::ranges::nth_element(window, middle);
    result[i] = i > 0 && unlabeled[i] > mean ? std::max(*middle, result[i - 1]) : *middle;
  }
  return result;
}

}  // namespace

std::vector<float> sorted_scores(std::uint8_t label, std::span<const float> scores, Labels labels) {
  std::vector<float> chosen;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (labels[i] == label) chosen.push_back(scores[i]);
  }
  std::ranges::sort(chosen);
  return chosen;
}

double share_from_frequency(double frequency, Labels labels) {
  return std::clamp(labeled_per_unlabeled(labels) * (1 - frequency) / std::max(frequency, 1e-12), 0.0, 1.0);
}

double frequency_from_share(double share, Labels labels) {
  return 1 / (1 + (share / labeled_per_unlabeled(labels)));
}

std::array<double, 3> elkan_noto_frequencies(const Platt& calibrated, std::span<const float> scores,
                                             Labels labels) {
  std::array<double, 2> sums{};
  double most = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const double g = calibrated(scores[i]);
    sums[labels[i]] += g;
    most = std::max(most, g);
  }
  return {sums[1] / static_cast<double>(std::ranges::count(labels, 1)), sums[1] / (sums[0] + sums[1]), most};
}

double bbe_share(std::span<const float> scores, Labels labels) {
  const auto labeled = sorted_scores(1, scores, labels);
  const auto unlabeled = sorted_scores(0, scores, labels);
  const auto at_or_above = [](const std::vector<float>& sorted, float score) {
    return static_cast<double>(sorted.end() - std::ranges::lower_bound(sorted, score)) /
           static_cast<double>(sorted.size());
  };
  const auto slack = [](const std::vector<float>& sample) {
    return std::sqrt(std::log(40) / static_cast<double>(2 * sample.size()));
  };
  const double doubt = 1.01 * (slack(labeled) + slack(unlabeled));
  const float best = std::ranges::min(labeled, {}, [&](float score) {
    return (at_or_above(unlabeled, score) + doubt) / at_or_above(labeled, score);
  });
  return std::min(1.0, at_or_above(unlabeled, best) / at_or_above(labeled, best));
}

double dedpul_share(std::span<const float> scores, Labels labels) {
  auto ratios = density_ratios(sorted_scores(1, scores, labels), sorted_scores(0, scores, labels));
  std::ranges::sort(ratios);
  std::vector<double> sums(ratios.size() + 1);
  std::partial_sum(ratios.begin(), ratios.end(), sums.begin() + 1);
  const auto next = [&](double share) {
    const auto below = static_cast<std::size_t>(std::ranges::lower_bound(ratios, 1 / share) - ratios.begin());
    return ((share * sums[below]) + static_cast<double>(ratios.size() - below)) /
           static_cast<double>(ratios.size());
  };
  double share = 1;
  for (int round = 0; round < 10'000; ++round) share = next(share);
  if (share > 1e-3) return share;

  // With a mean ratio below 1 the only fixed point is zero. The paper then takes the sharpest bend of the
  // gap.
  constexpr double kStep = 0.005;
  const auto gap = [&](int k) { return k == 0 ? 0 : (k * kStep) - next(k * kStep); };
  const auto bend = [&](int k) { return gap(k - 1) - (2 * gap(k)) + gap(k + 1); };
  int best = 1;
  for (int k = 2; k * kStep < 1 && gap(k) < 0.05; ++k) best = bend(k) > bend(best) ? k : best;
  return best * kStep;
}

}  // namespace forelink
