#pragma once

#include <map>
#include <optional>
#include <string>

#include "forelink/screen.h"
#include "pu/labeling_model.h"
#include "pu/linear.h"

namespace forelink {

/// The held-out scores that every estimator reads. Each model of them is fitted once, on first use.
struct HeldOut {
  const LabelingModel& model() {
    return fitted_model ? *fitted_model : fitted_model.emplace(scores, labels, seed);
  }
  const Platt& platt() { return fitted_platt ? *fitted_platt : fitted_platt.emplace(scores, labels); }

  std::vector<float> scores;
  std::vector<std::uint8_t> labels;
  std::uint64_t seed = 0;
  std::optional<LabelingModel> fitted_model = {};
  std::optional<Platt> fitted_platt = {};
};

/// Throws `UsageError` for a name that is not among `share_estimators()`.
void check_estimator(const std::string& name);

double estimate_share(const Context& context, const std::string& name, HeldOut& held_out);

/// Runs the quick estimators, and any others that the options ask for.
std::map<std::string, double> estimate_shares(const Context& context, const ScreenOptions& options,
                                              HeldOut& held_out);

/// Whether the middle half of the estimates spans more than a factor of two and more than 0.02, or the
/// default is that far from their median.
bool disagree_widely(const std::map<std::string, double>& estimates);

}  // namespace forelink
