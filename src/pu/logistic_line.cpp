#include "pu/logistic_line.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "pu/linear.h"

namespace forelink {

LogisticLine fit_logistic_line(std::span<const Trials> trials, double least_slope) {
  LogisticLine line;
  // Newton's method, with short steps.
  for (int round = 0; round < 50; ++round) {
    double by_intercept = -line.intercept;
    double by_slope = 1 - line.slope;
    std::array<double, 3> curvature{1, 0, 1};
    for (const auto& [x, count, successes, offset] : trials) {
      const double p = sigmoid(line(x) + offset);
      by_intercept += successes - (count * p);
      by_slope += (successes - (count * p)) * x;
      const double weight = count * p * (1 - p);
      curvature = {curvature[0] + weight, curvature[1] + (weight * x), curvature[2] + (weight * x * x)};
    }
    const double determinant = (curvature[0] * curvature[2]) - (curvature[1] * curvature[1]);
    const double second = std::max(least_slope - line.slope,
                                   ((curvature[0] * by_slope) - (curvature[1] * by_intercept)) / determinant);
    const double first = (by_intercept - (curvature[1] * second)) / curvature[0];
    const double length = std::max({1.0, std::abs(first), 4 * std::abs(second)});
    line = {line.intercept + (first / length), line.slope + (second / length)};
    if (std::abs(first) + std::abs(second) < 1e-12) break;
  }
  return line;
}

}  // namespace forelink
