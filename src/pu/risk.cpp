#include "pu/risk.h"

#include <algorithm>

#include "pu/linear.h"

namespace forelink {
namespace {

double per(double sum, std::size_t count) {
  return count > 0 ? sum / static_cast<double>(count) : 0;
}

/// R_U^- - pi R_P^-: equation 2's estimate of the negatives' share of the risk.
double negative_part(double prior, const RiskSums& sums) {
  return per(sums.unlabeled_sum, sums.unlabeled) - (prior * per(sums.labeled_sum, sums.labeled));
}

}  // namespace

std::string_view risk_name(Risk risk) {
  if (risk == Risk::kPn) return "pn";
  return risk == Risk::kUpu ? "upu" : "nnpu";
}

void RiskSums::add(float logit, bool is_labeled) {
  ++(is_labeled ? labeled : unlabeled);
  (is_labeled ? labeled_sum : unlabeled_sum) += sigmoid(logit);
}

void RiskSums::add(const RiskSums& other) {
  labeled += other.labeled;
  unlabeled += other.unlabeled;
  labeled_sum += other.labeled_sum;
  unlabeled_sum += other.unlabeled_sum;
}

double risk_value(Risk risk, double prior, const RiskSums& sums) {
  const double positive_part =
      prior * per(static_cast<double>(sums.labeled) - sums.labeled_sum, sums.labeled);
  if (risk == Risk::kPn) return positive_part + ((1 - prior) * per(sums.unlabeled_sum, sums.unlabeled));
  return positive_part +
         (risk == Risk::kNnpu ? std::max(0.0, negative_part(prior, sums)) : negative_part(prior, sums));
}

RiskSlopes::RiskSlopes(Risk risk, double prior, const RiskSums& sums, BelowZero below_zero) {
  const auto set = [&](double labeled, double unlabeled) {
    labeled_ = per(labeled, sums.labeled);
    unlabeled_ = per(unlabeled, sums.unlabeled);
  };
  if (risk == Risk::kPn) {
    set(-prior, 1 - prior);
  } else if (risk == Risk::kUpu || negative_part(prior, sums) >= 0) {
    set(-2 * prior, 1);
  } else if (below_zero == BelowZero::kClamp) {
    set(-prior, 0);
  } else {
    set(prior, -1);
  }
}

float RiskSlopes::at(float logit, bool is_labeled) const {
  const double p = sigmoid(logit);
  return static_cast<float>((is_labeled ? labeled_ : unlabeled_) * p * (1 - p));
}

}  // namespace forelink
