#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "base/random.h"
#include "compute/dense.h"
#include "pu/priors.h"

namespace forelink {
namespace {

constexpr std::size_t kMostRows = 3000;
/// The widths of the Gaussian kernel that are tried, in median distances.
constexpr std::array kWidths{0.1, 0.316, 1.0, 3.16, 10.0};

/// A sample lists unlabeled rows and then labeled ones, with the squared distances from each center to all.
struct Sample {
  Sample(const Context& context, const Rows& rows, Labels labels, std::size_t most_centers,
         std::uint64_t seed) {
    std::vector<std::size_t> order(rows.count());
    std::iota(order.begin(), order.end(), 0);
    Random(seed).shuffle(std::span(order));
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return labels[row]; });
    const auto all_unlabeled = static_cast<std::size_t>(std::ranges::count(labels, 0));
    labeled = std::min(rows.count() - all_unlabeled, kMostRows - std::min(all_unlabeled, kMostRows / 2));
    unlabeled = std::min(all_unlabeled, kMostRows - labeled);
    order.erase(order.begin() + static_cast<std::ptrdiff_t>(unlabeled),
                order.end() - static_cast<std::ptrdiff_t>(labeled));

    const auto chosen = rows.subset(order);
    std::vector<float> lengths(size());
    distances = Matrix(most_centers < kMostRows ? std::min(most_centers, unlabeled) : size(), size());
    parallel_blocks(context, size(), 16, [&](std::size_t begin, std::size_t end, std::size_t) {
      std::vector<float> row(rows.columns());
      for (auto i = begin; i < end; ++i) {
        chosen->copy_row(i, row);
        lengths[i] = dot(row, row);
        if (i < distances.rows()) chosen->multiply(row, distances.row(i));
      }
    });
    std::vector<float> some;
    for (std::size_t i = 0; i < distances.rows(); ++i) {
      for (std::size_t j = 0; j < size(); ++j) {
        distances(i, j) = std::max(0.0F, lengths[i] + lengths[j] - (2 * distances(i, j)));
        if (i < 100 && distances(i, j) > 0) some.push_back(distances(i, j));
      }
    }
    std::ranges::sort(some);
    median = some.empty() ? 1 : some[some.size() / 2];
  }

  [[nodiscard]] std::size_t size() const { return unlabeled + labeled; }

  [[nodiscard]] Matrix kernel(const Context& context, double width) const {
    const auto scale = static_cast<float>(1 / (2 * width * width * median));
    Matrix values(distances.rows(), size());
    parallel_for(context, values.rows(), [&](std::size_t i, std::size_t) {
      std::ranges::transform(distances.row(i), values.row(i).begin(),
                             [=](float distance) { return std::exp(-std::min(scale * distance, 30.0F)); });
    });
    return values;
  }

  /// Returns the row weights of the mixture factor * mean_U + (1 - factor) * mean_P.
  [[nodiscard]] std::vector<double> mixture(double factor) const {
    std::vector<double> weights(unlabeled, factor / static_cast<double>(unlabeled));
    weights.resize(size(), (1 - factor) / static_cast<double>(labeled));
    return weights;
  }

  std::size_t unlabeled = 0;
  std::size_t labeled = 0;
  Matrix distances;
  double median = 1;
};

std::vector<double> product(const Matrix& kernel, const std::vector<double>& weights) {
  std::vector<double> result(kernel.rows());
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = std::inner_product(weights.begin(), weights.end(), kernel.row(i).begin(), 0.0);
  return result;
}

/// The kernel distance from a mixture to the convex hull of the points: a quadratic program over the simplex,
/// solved by moving weight between two points at a time (SMO), from the last solution.
class Hull {
 public:
  Hull(const Sample& sample, const Matrix& kernel)
      : sample_(&sample), kernel_(&kernel), weights_(sample.mixture(1)) {}

  double distance(double factor) {
    const Matrix& kernel = *kernel_;
    std::vector<double> offset = sample_->mixture(factor);
    std::ranges::transform(weights_, offset, offset.begin(), std::minus());
    std::vector<double> slopes = product(kernel, offset);
    for (std::size_t step = 0; step < 4 * slopes.size(); ++step) {
      const auto to = static_cast<std::size_t>(std::ranges::min_element(slopes) - slopes.begin());
      const auto bend = [&](std::size_t j) { return std::max(2 - (2.0 * kernel(to, j)), 1e-6); };
      std::size_t from = to;
      double best = 0;
      for (std::size_t j = 0; j < slopes.size(); ++j) {
        const double rise = slopes[j] - slopes[to];
        const double most = std::min(weights_[j] * bend(j), rise);
        if (const double gain = most * ((2 * rise) - most) / bend(j); gain > best)
          std::tie(best, from) = std::pair(gain, j);
      }
      if (best < 1e-13) break;
      const double moved = std::min(weights_[from], (slopes[from] - slopes[to]) / bend(from));
      for (auto* values : {&weights_, &offset}) {
        (*values)[to] += moved;
        (*values)[from] -= moved;
      }
      for (std::size_t j = 0; j < slopes.size(); ++j) slopes[j] += moved * (kernel(to, j) - kernel(from, j));
    }
    return std::sqrt(std::max(0.0, std::inner_product(offset.begin(), offset.end(), slopes.begin(), 0.0)));
  }

  /// The share at which the distance's slope passes the threshold.
  double share_at(double threshold) {
    constexpr double kStep = 0.02;
    double low = 1;
    double high = 8;
    while (high - low > 2 * kStep) {
      const double middle = (low + high) / 2;
      const double here = distance(middle);
      ((distance(middle + kStep) - here) / kStep > threshold ? high : low) = middle;
    }
    return 1 - (2 / (low + high));
  }

 private:
  const Sample* sample_;
  const Matrix* kernel_;
  std::vector<double> weights_;
};

double distance_between_means(const Sample& sample, const Matrix& kernel) {
  std::vector<double> difference = sample.mixture(1);
  std::ranges::transform(difference, sample.mixture(0), difference.begin(), std::minus());
  return std::sqrt(std::max(0.0, std::inner_product(difference.begin(), difference.end(),
                                                    product(kernel, difference).begin(), 0.0)));
}

constexpr std::size_t kFolds = 5;

/// The mean of each basis function over each fold of the unlabeled rows, and then of the labeled ones.
Matrix fold_means(const Sample& sample, const Matrix& basis) {
  Matrix means(basis.rows(), 2 * kFolds);
  for (std::size_t center = 0; center < basis.rows(); ++center) {
    for (std::size_t j = 0; j < sample.size(); ++j) {
      const bool is_labeled = j >= sample.unlabeled;
      means(center, (is_labeled ? kFolds : 0) + (j % kFolds)) +=
          basis(center, j) * kFolds / static_cast<float>(is_labeled ? sample.labeled : sample.unlabeled);
    }
  }
  return means;
}

/// Returns sum(max(0, b) b), with b = theta mean_P - mean_U, twice: cross-validated, and over all the rows.
std::pair<double, double> excess(const Matrix& means, double theta) {
  double held_out = 0;
  double whole = 0;
  for (std::size_t center = 0; center < means.rows(); ++center) {
    std::array<double, kFolds> b{};
    for (std::size_t fold = 0; fold < kFolds; ++fold)
      b[fold] = (theta * means(center, kFolds + fold)) - means(center, fold);
    const double sum = std::accumulate(b.begin(), b.end(), 0.0);
    for (const double own : b) held_out += std::max(0.0, (sum - own) / (kFolds - 1)) * own / kFolds;
    whole += std::max(0.0, sum / kFolds) * sum / kFolds;
  }
  return {held_out, whole};
}

}  // namespace

std::array<double, 2> km_shares(const Context& context, const Rows& rows, Labels labels, std::uint64_t seed) {
  const Sample sample(context, rows, labels, kMostRows, seed);
  std::pair<double, double> farthest{-1, 1};
  for (const double width : kWidths)
    farthest = std::max(farthest, {distance_between_means(sample, sample.kernel(context, width)), width});
  const Matrix kernel = sample.kernel(context, farthest.second);
  std::array<double, 2> shares{};
  parallel_for(context, shares.size(), [&](std::size_t k, std::size_t) {
    Hull hull(sample, kernel);
    shares[k] = hull.share_at(k == 0 ? 1 / std::sqrt(std::min(sample.labeled, sample.unlabeled))
                                     : (0.8 * hull.distance(1.05) / 0.05) + (0.2 * farthest.first));
  });
  return shares;
}

double penl1_share(const Context& context, const Rows& rows, Labels labels, std::uint64_t seed) {
  constexpr std::size_t kCenters = 300;
  constexpr std::array kPenalties{1.0, 0.1, 0.01, 0.001};
  constexpr int kThetas = 400;
  const Sample sample(context, rows, labels, kCenters, seed);
  std::vector<Matrix> means;
  for (const double width : kWidths) means.push_back(fold_means(sample, sample.kernel(context, width)));
  std::pair<double, double> least{1, 0};
  for (int k = 1; k <= kThetas; ++k) {
    const double theta = static_cast<double>(k) / kThetas;
    std::pair<double, double> chosen{-std::numeric_limits<double>::infinity(), 0};
    for (const Matrix& each : means) {
      const auto [held_out, whole] = excess(each, theta);
      for (const double penalty : kPenalties)
        chosen = std::max(chosen, {held_out / penalty, whole / penalty});
    }
    least = std::min(least, {chosen.second - theta + 1, theta});
  }
  return least.second;
}

}  // namespace forelink
