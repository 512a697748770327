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

RiskSlopes::RiskSlopes(Risk risk, double prior, const RiskSums& sums) {
  const bool ascends = risk == Risk::kNnpu && negative_part(prior, sums) < 0;
  labeled_ = per(risk == Risk::kPn ? -prior : prior * (ascends ? 1 : -2), sums.labeled);
  unlabeled_ = per(risk == Risk::kPn ? 1 - prior : (ascends ? -1 : 1), sums.unlabeled);
}

float RiskSlopes::at(float logit, bool is_labeled) const {
  const double p = sigmoid(logit);
  return static_cast<float>((is_labeled ? labeled_ : unlabeled_) * p * (1 - p));
}

}  // namespace forelink
