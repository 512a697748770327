#pragma once

#include "forelink/context.h"
#include "forelink/risk.h"
#include "pu/linear.h"

namespace forelink {

// Linear classifiers of positive against negative, learned from labeled and unlabeled rows. A row's score
// depends on that row alone.

struct PuClassifier {
  /// Never above 1.
  [[nodiscard]] double probability(float score) const { return std::min(1.0, sigmoid(score) / ceiling); }
  /// The score at which that is one half.
  [[nodiscard]] float threshold() const { return static_cast<float>(std::log(ceiling / (2 - ceiling))); }

  Linear model;
  double ceiling = 1;
};

/// Elkan and Noto's estimates of c.
enum class Frequency : std::uint8_t { kE1, kE2, kE3 };

/// min(1, g / c), where g is the classifier of labeled against unlabeled, calibrated on held-out scores.
PuClassifier elkan_noto_rescaled(const Context& context, const Rows& rows, Labels labels, Frequency estimate,
                                 const FitOptions& options, std::uint64_t seed);

/// Logistic regression again, with each unlabeled row positive by min(1, (1 - c) / c g / (1 - g)) and
/// negative by the rest.
PuClassifier elkan_noto_reweighted(const Context& context, const Rows& rows, Labels labels,
                                   Frequency estimate, const FitOptions& options, std::uint64_t seed);

/// Logistic regression weighted by a given label frequency c.
PuClassifier scar_c(const Rows& rows, Labels labels, double frequency, const FitOptions& options);

/// Learns each positive's chance of a label beside the classifier, by EM, and then refits weighted by those
/// chances. The chances are a logistic model of `causes`, which may be the rows themselves. Only if they are
/// fewer can the two models be told apart by more than their form.
PuClassifier sar_em(const Context& context, const Rows& rows, const Rows& causes, Labels labels,
                    const FitOptions& options);

/// Descends the uPU or nnPU risk with the sigmoid loss. `share` is that of positives among the unlabeled
/// rows. Above zero is a yes; the scores are no logits.
Linear minimize_risk(const Context& context, const Rows& rows, Labels labels, Risk risk, double share);

}  // namespace forelink
