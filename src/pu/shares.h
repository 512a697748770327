#pragma once

#include <map>
#include <string>

#include "forelink/screen.h"
#include "pu/labeling_model.h"

namespace forelink {

/// What every estimator of the pile's share of positives is given.
struct HeldOut {
  std::span<const float> scores;
  Labels labels;
  const LabelingModel* model = nullptr;
  std::uint64_t seed = 0;
};

/// Throws `UsageError` for a name that is not among `share_estimators()`.
void check_estimator(const std::string& name);

double estimate_share(const Context& context, const std::string& name, const HeldOut& held_out);

/// By the quick estimators, and by those that the options ask for.
std::map<std::string, double> estimate_shares(const Context& context, const ScreenOptions& options,
                                              const HeldOut& held_out);

/// Whether the middle half of the estimates spans more than a factor of two and more than 0.02, or the
/// default is that far from their median.
bool disagree_widely(const std::map<std::string, double>& estimates);

}  // namespace forelink
