#include "pu/remaining.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/random.h"
#include "pu/linear.h"

namespace forelink {
namespace {

constexpr std::size_t kQuantileBins = 40;
constexpr double kWidestQuantile = 4.5;
constexpr double kShareDeviation = 0.9;
constexpr double kUsualSlope = 1.6;
constexpr double kSlopeDeviation = 0.4;
/// The values of d. Earlier models chose the rows that were read, and knew a little that this score does not.
constexpr std::array kReadBonuses{0.1, 0.5, 0.9};
/// Known positives resemble each other, so however many there are, they count as no more random ones than
/// this.
constexpr double kMostKnown = 30;
/// The deviation of the log count that stands for the true curve's not being a sigmoid.
constexpr double kMisfit = 0.15;
constexpr std::size_t kCountDraws = 2000;

double normal_quantile(double share) {
  double x = 0;
  // From zero, Newton's method approaches the root from one side.
  for (double step = 1; std::abs(step) > 1e-3;) {
    step = (share - (std::erfc(-x / std::numbers::sqrt2) / 2)) * std::sqrt(2 * std::numbers::pi) *
           std::exp(x * x / 2);
    x += step;
  }
  return x;
}

struct QuantileBin {
  [[nodiscard]] double pile() const { return unread + positives + negatives; }

  double x = 0;
  double unread = 0;
  double positives = 0;
  double negatives = 0;
  double known = 0;
};

/// One point of the grid over a, b and d.
struct CurveFit {
  double intercept = 0;
  double slope = 0;
  /// The log posterior at first, and then the posterior.
  double weight = 0;
  double remaining = 0;
};

/// The prior's center for the logit of the pile's share. A wider search mostly adds irrelevant papers.
double usual_share_logit(double pile) {
  return -3 - (0.5 * std::log(pile / 2000));
}

CurveFit fit_of_curve(double intercept, double slope, double read_bonus, std::span<const QuantileBin> bins) {
  CurveFit fit{intercept, slope};
  double pile = 0;
  double positives = 0;
  double variance = 0;
  double known = 0;
  double known_fit = 0;
  for (const QuantileBin& bin : bins) {
    const double logit = intercept + (slope * bin.x);
    const double read = bin.positives + bin.negatives;
    const double p = sigmoid(logit);
    const double p_read = read > 0 ? sigmoid(logit + read_bonus) : 0;
    if (read > 0) fit.weight += (read * std::log(p_read)) - (bin.negatives * (logit + read_bonus));
    const double expected = (bin.unread * p) + (read * p_read);
    fit.remaining += bin.unread * p;
    pile += bin.pile();
    positives += expected;
    variance += (bin.unread * p * (1 - p)) + (read * p_read * (1 - p_read));
    known += bin.known;
    if (bin.known > 0) known_fit += bin.known * std::log(read > 0 ? expected / bin.pile() : p);
  }
  // A known positive is a draw from the pile's scores in proportion to the curve.
  if (known > 0)
    fit.weight += std::min(1.0, kMostKnown / known) * (known_fit - (known * std::log(positives)));
  // The prior is on the logit of the pile's share, so the last term is the Jacobian.
  const double negatives = std::max(pile - positives, 1e-12);
  fit.weight +=
      (-std::pow((std::log(positives / negatives) - usual_share_logit(pile)) / kShareDeviation, 2) / 2) -
      (std::pow(std::log(slope / kUsualSlope) / kSlopeDeviation, 2) / 2) +
      std::log(variance * pile / (positives * negatives));
  return fit;
}

/// Returns the curves that have any weight.
std::vector<CurveFit> posterior_curves(std::span<const QuantileBin> bins) {
  std::vector<CurveFit> curves;
  for (int a = -110; a <= 36; ++a) {
    for (int b = -10; b <= 7; ++b) {
      for (const double bonus : kReadBonuses)
        curves.push_back(fit_of_curve(a / 6.0, kUsualSlope * std::exp(b / 5.0), bonus, bins));
    }
  }
  const double best = std::ranges::max(curves, {}, &CurveFit::weight).weight;
  std::erase_if(curves, [&](const CurveFit& curve) { return curve.weight < best - 12; });
  double sum = 0;
  for (CurveFit& curve : curves) sum += curve.weight = std::exp(curve.weight - best);
  for (CurveFit& curve : curves) curve.weight /= sum;
  return curves;
}

double poisson_draw(double mean, Random& random) {
  if (mean > 30) return std::round(mean + (std::sqrt(mean) * random.normal()));
  double count = -1;
  for (double time = 0; time <= mean; ++count) time += random.exponential();
  return count;
}

RemainingCount count_by_curves(std::span<const CurveFit> curves, double unread, Random random) {
  std::vector<double> expected;
  std::vector<double> actual;
  double reached = 0;
  for (const CurveFit& curve : curves) {
    reached += curve.weight * kCountDraws;
    while (static_cast<double>(expected.size()) + 0.5 < reached) {
      expected.push_back(std::min(unread, curve.remaining * std::exp(kMisfit * random.normal())));
      actual.push_back(std::clamp(poisson_draw(expected.back(), random), 0.0, unread));
    }
  }
  return count_of_draws(std::move(expected), std::move(actual));
}

}  // namespace

RemainingCount count_of_draws(std::vector<double> expected, std::vector<double> actual) {
  std::ranges::sort(expected);
  std::ranges::sort(actual);
  const std::size_t tail = actual.size() / 40;
  return {expected[expected.size() / 2], actual[tail], actual[actual.size() - 1 - tail]};
}

RemainingCount estimate_remaining(std::span<const float> scores, std::span<const RowOutcome> outcomes,
                                  std::uint64_t seed) {
  std::vector<float> pile;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (outcomes[i] != RowOutcome::kKnownPositive && outcomes[i] != RowOutcome::kIgnored)
      pile.push_back(scores[i]);
  }
  std::ranges::sort(pile);
  std::vector<QuantileBin> bins(kQuantileBins);
  std::vector<double> unread;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (outcomes[i] == RowOutcome::kIgnored) continue;
    const auto [first, last] = std::ranges::equal_range(pile, scores[i]);
    const double rank = static_cast<double>((first - pile.begin()) + (last - pile.begin()) + 1) / 2;
    const double x = normal_quantile(rank / static_cast<double>(pile.size() + 1));
    QuantileBin& bin = bins[static_cast<std::size_t>(
        std::clamp<double>((1 + (x / kWidestQuantile)) / 2 * kQuantileBins, 0, kQuantileBins - 1))];
    bin.unread += outcomes[i] == RowOutcome::kUnread ? 1 : 0;
    bin.positives += outcomes[i] == RowOutcome::kFoundPositive ? 1 : 0;
    bin.negatives += outcomes[i] == RowOutcome::kFoundNegative ? 1 : 0;
    bin.known += outcomes[i] == RowOutcome::kKnownPositive ? 1 : 0;
    bin.x += (x - bin.x) / (bin.pile() + bin.known);
    if (outcomes[i] == RowOutcome::kUnread) unread.push_back(x);
  }
  if (unread.empty()) return {};
  std::erase_if(bins, [](const QuantileBin& bin) { return bin.pile() + bin.known == 0; });

  const auto curves = posterior_curves(bins);
  RemainingCount count = count_by_curves(curves, static_cast<double>(unread.size()), Random(seed));
  CurveFit mean;
  for (const CurveFit& curve : curves) {
    mean.intercept += curve.weight * curve.intercept;
    mean.slope += curve.weight * curve.slope;
  }
  std::ranges::sort(unread, std::greater());
  for (const double x : unread) count.probabilities.push_back(sigmoid(mean.intercept + (mean.slope * x)));
  scale_odds(count.probabilities, count.median);
  return count;
}

void scale_odds(std::span<double> probabilities, double total) {
  const auto scaled = [](double p, double factor) { return p * factor / ((p * factor) + (1 - p)); };
  double low = -16;
  double high = 16;
  for (int k = 0; k < 30; ++k) {
    const double middle = (low + high) / 2;
    const double factor = std::exp(middle);
    double sum = 0;
    for (const double p : probabilities) sum += scaled(p, factor);
    (sum < total ? low : high) = middle;
  }
  for (double& p : probabilities) p = scaled(p, std::exp(low));
}

}  // namespace forelink
