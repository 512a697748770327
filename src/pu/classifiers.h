#pragma once

#include "forelink/context.h"
#include "forelink/risk.h"
#include "pu/linear.h"

namespace forelink {

// Linear classifiers of positive against negative, learned from labeled and unlabeled rows. A row's score
// depends on that row alone.

struct PuClassifier {
  Linear model;
  /// A row is positive with probability min(1, sigmoid(score) / ceiling).
  double ceiling = 1;
};

/// These are Elkan and Noto's estimates of c, the share of the positives that are labeled.
enum class Frequency : std::uint8_t { kE1, kE2, kE3 };

/// Predicts min(1, g / c), where g is the calibrated probability that a row is labeled.
PuClassifier elkan_noto_rescaled(const Context& context, const Rows& rows, Labels labels, Frequency estimate,
                                 const FitOptions& options, std::uint64_t seed);

/// Fits logistic regression in which an unlabeled row is a positive with the weight w = min(1, (1 - c) / c *
/// g / (1 - g)), and a negative with the weight 1 - w.
PuClassifier elkan_noto_reweighted(const Context& context, const Rows& rows, Labels labels,
                                   Frequency estimate, const FitOptions& options, std::uint64_t seed);

/// Logistic regression weighted by a given label frequency c.
PuClassifier scar_c(const Rows& rows, Labels labels, double frequency, const FitOptions& options);

/// Learns the classifier together with each positive's chance of being labeled (its propensity), by EM. The
/// propensities are a logistic model of `causes`, which may be the rows themselves. The two models are well
/// identified only if `causes` has fewer attributes than the rows.
PuClassifier sar_em(const Context& context, const Rows& rows, const Rows& causes, Labels labels,
                    const FitOptions& options);

/// Minimizes the uPU or nnPU risk with the sigmoid loss. `share` is the share of positives among the
/// unlabeled rows. A score above zero predicts a positive, but is not a logit.
Linear minimize_risk(const Context& context, const Rows& rows, Labels labels, Risk risk, double share);

}  // namespace forelink
