#include "pu/labeling_model.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace forelink {
namespace {

using Draw = LabelingModel::Draw;

constexpr std::size_t kBins = 40;
constexpr std::size_t kChains = 24;
constexpr std::size_t kSweeps = 500;
constexpr std::size_t kSweepsPerDraw = 10;
constexpr float kUsualTilt = 0.03F;

struct Bin {
  float x = 0;
  float labeled = 0;
  float unlabeled = 0;
};

/// Groups the rows in bins of equal width, each placed at its rows' mean. Empty bins are dropped.
std::vector<Bin> bins_of(std::span<const float> xs, Labels labels) {
  const auto [low, high] = std::ranges::minmax(xs);
  std::vector<Bin> bins(kBins);
  for (std::size_t i = 0; i < xs.size(); ++i) {
    Bin& bin =
        bins[std::min(kBins - 1, static_cast<std::size_t>((xs[i] - low) / (high - low + 1e-6F) * kBins))];
    ++(labels[i] != 0 ? bin.labeled : bin.unlabeled);
    bin.x += (xs[i] - bin.x) / (bin.labeled + bin.unlabeled);
  }
  std::erase_if(bins, [](const Bin& bin) { return bin.labeled + bin.unlabeled == 0; });
  return bins;
}

/// The curves of one draw are computed as odds against: (1 - f) / f and (1 - e) / e.
struct Curves {
  explicit Curves(const Draw& draw) : a(std::exp(draw[0])), b(draw[1]), k(draw[2]), g(std::exp(draw[3])) {}

  [[nodiscard]] float against_positive(float x) const {
    return std::exp(std::clamp(a * (b - x), -40.0F, 40.0F));
  }
  [[nodiscard]] float against_label(float x) const {
    return std::exp(std::clamp(-k - (g * x), -40.0F, 40.0F));
  }
  /// (1 - f e) / (f e).
  [[nodiscard]] float against_labeled(float x) const {
    const float label = against_label(x);
    return label + (against_positive(x) * (1 + label));
  }
  /// Returns the probability that an unlabeled row is positive: f (1 - e) / (1 - f e).
  [[nodiscard]] double positive(float x) const { return against_label(x) / against_labeled(x); }

  float a;
  float b;
  float k;
  float g;
};

double log_posterior(const Draw& draw, std::span<const Bin> bins) {
  const Curves curves(draw);
  // With g > a, a higher score could mean a lower probability.
  if (curves.g > curves.a || curves.g < 1e-3F) return -std::numeric_limits<double>::infinity();
  const auto normal = [](double value, double mean, double deviation) {
    return -std::pow((value - mean) / deviation, 2) / 2;
  };
  const auto cauchy = [](double value, double center, double scale) {
    return -std::log1p(std::pow((value - center) / scale, 2));
  };
  double sum =
      normal(draw[0], 1, 0.7) + cauchy(curves.b, 0.5, curves.b < 0.5 ? 1 : 0.7) + normal(curves.k, 0, 2);
  float pile = 0;
  float positives = 0;
  for (const Bin& bin : bins) {
    const float label = curves.against_label(bin.x);
    const float against = label + (curves.against_positive(bin.x) * (1 + label));
    if (bin.labeled > 0) sum -= bin.labeled * std::log(1 + against);
    sum -= bin.unlabeled * (against > 1000 ? 1 / against : std::log(1 + (1 / against)));
    pile += bin.unlabeled;
    positives += bin.unlabeled * label / against;
  }
  // A pile of nothing but positives and a large g would explain any scores, so the prior of g narrows as the
  // negatives get fewer. The last term is the Jacobian of log g.
  const double tilt_deviation = kUsualTilt + (0.5 * std::pow(1 - (positives / pile), 2));
  return sum + cauchy(curves.g, 0, kUsualTilt) + normal(curves.g, 0, tilt_deviation) + draw[3];
}

/// Differential evolution (ter Braak 2006): a chain moves by the difference of two others, which fits the
/// step to the posterior's shape. The first half of the sweeps is discarded.
std::vector<Draw> sample_posterior(std::span<const Bin> bins, Random& random) {
  float labeled = 1;
  float unlabeled = 1;
  for (const Bin& bin : bins) {
    labeled += bin.x > 0 ? bin.labeled : 0;
    unlabeled += bin.x > 0 ? bin.unlabeled : 0;
  }
  std::array<Draw, kChains> chains{};
  std::array<double, kChains> densities{};
  for (std::size_t chain = 0; chain < kChains; ++chain) {
    chains[chain] = {1 + random.symmetric(0.5F), -1 + random.symmetric(1),
                     std::log(labeled / unlabeled) + random.symmetric(0.5F), -2 + random.symmetric(2)};
    densities[chain] = log_posterior(chains[chain], bins);
  }
  std::vector<Draw> draws;
  for (std::size_t sweep = 1; sweep <= kSweeps; ++sweep) {
    for (std::size_t chain = 0; chain < kChains; ++chain) {
      const Draw& one = chains[(chain + 1 + random.below(kChains - 1)) % kChains];
      const Draw& other = chains[(chain + 1 + random.below(kChains - 1)) % kChains];
      const auto reach = static_cast<float>(random.uniform());
      Draw tried = chains[chain];
      for (std::size_t d = 0; d < tried.size(); ++d)
        tried[d] += (reach * (one[d] - other[d])) + random.symmetric(1e-3F);
      const double density = log_posterior(tried, bins);
      if (density + random.exponential() > densities[chain])
        std::tie(chains[chain], densities[chain]) = std::pair(tried, density);
    }
    if (sweep > kSweeps / 2 && sweep % kSweepsPerDraw == 0)
      draws.insert(draws.end(), chains.begin(), chains.end());
  }
  return draws;
}

template <typename Value>
double mean_over(std::span<const Draw> draws, Value value) {
  double sum = 0;
  for (const Draw& draw : draws) sum += value(Curves(draw));
  return sum / static_cast<double>(draws.size());
}

}  // namespace

LabelingModel::LabelingModel(std::span<const float> scores, Labels labels, std::uint64_t seed) : seed_(seed) {
  const auto labeled = static_cast<double>(std::ranges::count(labels, 1));
  double mean = 0;
  double variance = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) mean += labels[i] * scores[i] / labeled;
  for (std::size_t i = 0; i < scores.size(); ++i)
    variance += labels[i] * std::pow(scores[i] - mean, 2) / labeled;
  const auto [low, high] = std::ranges::minmax(scores);
  mean_ = static_cast<float>(mean);
  deviation_ = std::max({static_cast<float>(std::sqrt(variance)), (high - low) / kBins, 1e-6F});
  std::vector<float> xs(scores.size());
  std::ranges::transform(scores, xs.begin(), [&](float score) { return standardized(score); });
  Random random(seed);
  draws_ = sample_posterior(bins_of(xs, labels), random);

  lowest_ = standardized(low);
  step_ = (standardized(high) - lowest_ + 1e-3F) / kBins;
  for (std::size_t k = 0; k <= kBins; ++k) {
    const float x = lowest_ + (static_cast<float>(k) * step_);
    const double p = std::clamp(mean_over(draws_, [&](const Curves& curves) { return curves.positive(x); }),
                                1e-12, 1 - 1e-6);
    curve_.push_back(std::max(std::log(p / (1 - p)), k > 0 ? curve_.back() + 1e-3 : -30));
  }
}

double LabelingModel::log_odds(float score) const {
  const double place = (standardized(score) - lowest_) / step_;
  const auto k = static_cast<std::size_t>(std::clamp<double>(place, 0, kBins - 1));
  return std::lerp(curve_[k], curve_[k + 1], place - static_cast<double>(k));
}

double LabelingModel::labeled_probability(float score) const {
  return mean_over(
      draws_, [&](const Curves& curves) { return 1 / (1 + curves.against_labeled(standardized(score))); });
}

RemainingCount LabelingModel::positives_among(std::span<const float> scores) const {
  if (scores.empty()) return {};
  std::vector<float> xs(scores.size());
  std::ranges::transform(scores, xs.begin(), [&](float score) { return standardized(score); });
  const auto bins = bins_of(xs, std::vector<std::uint8_t>(xs.size()));
  Random random(derive_seed(seed_, 1));
  std::vector<double> expected;
  std::vector<double> actual;
  for (const Draw& draw : draws_) {
    const Curves curves(draw);
    double mean = 0;
    double variance = 0;
    for (const Bin& bin : bins) {
      const double p = curves.positive(bin.x);
      mean += bin.unlabeled * p;
      variance += bin.unlabeled * p * (1 - p);
    }
    expected.push_back(mean);
    actual.push_back(
        std::clamp(mean + (std::sqrt(variance) * random.normal()), 0.0, static_cast<double>(scores.size())));
  }
  return count_of_draws(std::move(expected), std::move(actual));
}

}  // namespace forelink
