#pragma once

#include <cstddef>

#include "forelink/risk.h"

namespace forelink {

/// What every risk needs of a batch. The loss is the sigmoid loss: l(f, +1) = sigmoid(-f), l(f, -1) =
/// sigmoid(f).
struct RiskSums {
  std::size_t labeled = 0;
  std::size_t unlabeled = 0;
  /// These sum sigmoid(f) over the labeled and the unlabeled rows.
  double labeled_sum = 0;
  double unlabeled_sum = 0;

  void add(float logit, bool is_labeled);
  void add(const RiskSums& other);
};

/// PN (equation 1, with the unlabeled taken for negatives), uPU (equation 3) or nnPU (equation 4), at the
/// positive prior pi. An empty set adds nothing.
double risk_value(Risk risk, double prior, const RiskSums& sums);

/// What training does while nnPU's negative part is below zero.
enum class BelowZero : std::uint8_t {
  /// Ascends that part alone (Kiryo et al. 2017).
  kAscend,
  /// Follows the gradient of equation 4, which is that of the positive part.
  kClamp,
};

/// The derivatives of a risk by the logits. The prior is held constant, since raising it would always lower
/// this risk.
class RiskSlopes {
 public:
  /// Only nnPU reads more of `sums` than the two counts.
  RiskSlopes(Risk risk, double prior, const RiskSums& sums, BelowZero below_zero = BelowZero::kAscend);

  [[nodiscard]] float at(float logit, bool is_labeled) const;

 private:
  double labeled_ = 0;
  double unlabeled_ = 0;
};

}  // namespace forelink
