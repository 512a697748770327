#pragma once

#include <limits>
#include <span>

namespace forelink {

/// Some trials with the same input. `offset` is added to their logit.
struct Trials {
  double x = 0;
  double count = 0;
  double successes = 0;
  double offset = 0;
};

/// logit p = intercept + slope x.
struct LogisticLine {
  double intercept = 0;
  double slope = 1;

  [[nodiscard]] double operator()(double x) const { return intercept + (slope * x); }
};

/// Fits by maximum likelihood, with a weak pull to the line logit p = x that settles a fit to few trials.
LogisticLine fit_logistic_line(std::span<const Trials> trials,
                               double least_slope = -std::numeric_limits<double>::infinity());

}  // namespace forelink
