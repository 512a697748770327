#include "pu/linear.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "compute/dense.h"

namespace forelink {
namespace {

constexpr std::size_t kMemory = 8;

/// The weights, followed by the bias.
using Point = std::vector<float>;

/// Returns the summed loss at the scores `scores + step * moves`, and writes its derivative by each score.
double loss_at(Loss loss, const Targets& targets, std::span<const float> scores, std::span<const float> moves,
               float step, std::span<float> slopes) {
  double sum = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const float up = targets.positive[i];
    const float down = targets.negative[i];
    const float score = scores[i] + (step * moves[i]);
    if (up == 0 && down == 0) {
      slopes[i] = 0;
    } else if (loss == Loss::kLogistic) {
      const float small = std::exp(-std::abs(score));
      sum += ((up + down) * (std::log(1 + small) + std::max(score, 0.0F))) - (up * score);
      slopes[i] = ((up + down) * (score > 0 ? 1 : small) / (1 + small)) - up;
    } else {
      const float short_of_yes = std::max(1 - score, 0.0F);
      const float short_of_no = std::max(1 + score, 0.0F);
      sum += (up * short_of_yes * short_of_yes) + (down * short_of_no * short_of_no);
      slopes[i] = 2 * ((down * short_of_no) - (up * short_of_yes));
    }
  }
  return sum;
}

/// L-BFGS approximates the curvature from the latest steps.
class Curvature {
 public:
  void remember(Point move, Point change) {
    const float product = dot(move, change);
    if (product <= 0) return;
    if (steps_.size() == kMemory) steps_.pop_front();
    steps_.push_back({std::move(move), std::move(change), product});
  }

  [[nodiscard]] Point downhill(Point direction) const {
    std::array<float, kMemory> shares{};
    for (std::size_t k = steps_.size(); k-- > 0;) {
      shares[k] = dot(steps_[k].move, direction) / steps_[k].product;
      add_scaled(steps_[k].change, -shares[k], direction);
    }
    const float scale = steps_.empty()
                            ? 1 / std::sqrt(dot(direction, direction))
                            : steps_.back().product / dot(steps_.back().change, steps_.back().change);
    for (float& value : direction) value *= -scale;
    for (std::size_t k = 0; k < steps_.size(); ++k) {
      add_scaled(steps_[k].move, -shares[k] - (dot(steps_[k].change, direction) / steps_[k].product),
                 direction);
    }
    return direction;
  }

 private:
  struct Step {
    Point move;
    Point change;
    float product;
  };

  std::deque<Step> steps_;
};

void score_rows(const Rows& rows, std::span<const float> weights, float bias, std::span<float> scores) {
  rows.multiply(weights.first(rows.columns()), scores);
  for (float& score : scores) score += bias;
}

}  // namespace

std::vector<float> Linear::scores(const Rows& rows) const {
  std::vector<float> result(rows.count());
  score_rows(rows, weights, bias, result);
  return result;
}

Targets::Targets(Labels labels) : positive(labels.begin(), labels.end()), negative(labels.size()) {
  std::ranges::transform(positive, negative.begin(), [](float label) { return 1 - label; });
}

Linear fit_linear(const Rows& rows, const Targets& targets, const FitOptions& options, Linear start) {
  const std::size_t columns = rows.columns();
  std::vector<float> scores = start.weights.empty() ? std::vector<float>(rows.count()) : start.scores(rows);
  std::vector<float> moves(rows.count());
  std::vector<float> slopes(rows.count());
  Point point = std::move(start.weights);
  point.resize(columns);
  point.push_back(start.bias);
  const auto weights = std::span(point).first(columns);
  const auto gradient_here = [&] {
    Point gradient(point.size());
    add_scaled(weights, static_cast<float>(1 / options.cost), std::span(gradient).first(columns));
    rows.add_rows(slopes, std::span(gradient).first(columns));
    gradient.back() = static_cast<float>(std::accumulate(slopes.begin(), slopes.end(), 0.0));
    return gradient;
  };

  double loss = loss_at(options.loss, targets, scores, moves, 0, slopes);
  Point gradient = gradient_here();
  const double enough = options.tolerance * options.tolerance * dot(gradient, gradient);
  Curvature curvature;
  for (std::size_t done = 0; done < options.most_steps && dot(gradient, gradient) > enough; ++done) {
    Point direction = curvature.downhill(gradient);
    score_rows(rows, direction, direction.back(), moves);
    const auto turn = std::span(direction).first(columns);
    const double along = dot(weights, turn);
    const double length = dot(turn, turn);
    const double promised = 1e-4 * dot(gradient, direction);
    float step = 2;
    double next = 0;
    do {
      step /= 2;
      next = loss_at(options.loss, targets, scores, moves, step, slopes);
    } while (step > 1e-6F &&
             !(next - loss + (step * (along + (step * length / 2)) / options.cost) <= step * promised));
    // Rounding has hidden any further gain.
    if (step <= 1e-6F) break;
    loss = next;
    for (float& value : direction) value *= step;
    add_scaled(direction, 1, point);
    add_scaled(moves, step, scores);
    Point change = std::exchange(gradient, gradient_here());
    std::ranges::transform(gradient, change, change.begin(), std::minus());
    curvature.remember(std::move(direction), std::move(change));
  }
  return {{weights.begin(), weights.end()}, point.back()};
}

Platt::Platt(std::span<const float> scores, Labels labels) {
  const auto labeled = static_cast<float>(std::ranges::count(labels, 1));
  const float others = static_cast<float>(labels.size()) - labeled;
  Targets targets(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    targets.positive[i] = labels[i] != 0 ? (labeled + 1) / (labeled + 2) : 1 / (others + 2);
    targets.negative[i] = 1 - targets.positive[i];
  }
  const Linear line = fit_linear(*rows_of_scores(scores), targets, {.cost = 1e6, .tolerance = 1e-4});
  slope = line.weights[0];
  intercept = line.bias;
}

}  // namespace forelink
