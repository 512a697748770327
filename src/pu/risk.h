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

/// Training follows the risk's gradient, except that it ascends nnPU's negative part when that falls below
/// zero (Kiryo et al. 2017). The prior is held constant, since raising it would always lower this risk.
class RiskSlopes {
 public:
  /// Only nnPU reads more of `sums` than the two counts.
  RiskSlopes(Risk risk, double prior, const RiskSums& sums);

  [[nodiscard]] float at(float logit, bool is_labeled) const;

 private:
  double labeled_ = 0;
  double unlabeled_ = 0;
};

}  // namespace forelink
