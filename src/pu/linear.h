#pragma once

#include <cmath>
#include <vector>

#include "pu/rows.h"

namespace forelink {

inline double sigmoid(double logit) {
  return 1 / (1 + std::exp(-logit));
}

struct Linear {
  [[nodiscard]] std::vector<float> scores(const Rows& rows) const;

  std::vector<float> weights;
  float bias = 0;
};

/// How much each row counts as a positive and as a negative. A soft label is some of each, and a row with
/// neither is held out.
struct Targets {
  explicit Targets(std::size_t rows) : positive(rows), negative(rows) {}
  /// Takes the labeled rows as positives, and all others as negatives.
  explicit Targets(Labels labels);

  std::vector<float> positive;
  std::vector<float> negative;
};

enum class Loss : std::uint8_t {
  kLogistic,
  /// A linear support vector machine.
  kSquaredHinge,
};

struct FitOptions {
  Loss loss = Loss::kLogistic;
  /// This is liblinear's C: it minimizes loss + |weights|^2 / 2C. The bias has no penalty.
  double cost = 1;
  std::size_t most_steps = 300;
  /// It stops when the gradient has shrunk to this share of the first.
  double tolerance = 1e-3;
};

/// Fits by L-BFGS, from `start` or from zero. The line search needs only the scores, so a step reads the rows
/// twice.
Linear fit_linear(const Rows& rows, const Targets& targets, const FitOptions& options = {},
                  Linear start = {});

/// Platt scaling maps a held-out score to the probability that its row is labeled.
struct Platt {
  Platt(std::span<const float> scores, Labels labels);

  [[nodiscard]] double operator()(double score) const { return sigmoid((slope * score) + intercept); }

  double slope = 1;
  double intercept = 0;
};

}  // namespace forelink
