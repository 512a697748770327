#include "pu/shares.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forelink/error.h"
#include "pu/priors.h"

namespace forelink {
namespace {

double by_labeling_model(const Context& /*context*/, HeldOut& held_out) {
  std::vector<float> pile;
  for (std::size_t i = 0; i < held_out.scores.size(); ++i) {
    if (held_out.labels[i] == 0) pile.push_back(held_out.scores[i]);
  }
  return held_out.model().positives_among(pile).median / static_cast<double>(pile.size());
}

template <std::size_t Which>
double by_elkan_noto(const Context& /*context*/, HeldOut& held_out) {
  return share_from_frequency(
      elkan_noto_frequencies(held_out.platt(), held_out.scores, held_out.labels)[Which], held_out.labels);
}

template <auto Share>
double of_scores(const Context& /*context*/, HeldOut& held_out) {
  return Share(held_out.scores, held_out.labels);
}

template <auto Share>
double of_column(const Context& context, HeldOut& held_out) {
  return Share(context, *rows_of_scores(held_out.scores), held_out.labels, held_out.seed);
}

template <std::size_t Which>
double km_share(const Context& context, const Rows& rows, Labels labels, std::uint64_t seed) {
  return km_shares(context, rows, labels, seed)[Which];
}

struct Estimator {
  std::string_view name;
  double (*share)(const Context&, HeldOut&);
  /// It is false for the slow estimators, and for those that by definition lie far from the rest.
  bool is_always_run;
};

constexpr std::array kEstimators{Estimator{"bayes", by_labeling_model, true},
                                 Estimator{"bbe", of_scores<bbe_share>, true},
                                 Estimator{"dedpul", of_scores<dedpul_share>, true},
                                 Estimator{"tice", of_column<tice_share>, true},
                                 Estimator{"e1", by_elkan_noto<0>, true},
                                 Estimator{"e2", by_elkan_noto<1>, false},
                                 Estimator{"e3", by_elkan_noto<2>, false},
                                 Estimator{"km1", of_column<km_share<0>>, false},
                                 Estimator{"km2", of_column<km_share<1>>, false},
                                 Estimator{"penl1", of_column<penl1_share>, false}};

}  // namespace

std::vector<std::string> share_estimators() {
  std::vector<std::string> names;
  for (const Estimator& estimator : kEstimators) names.emplace_back(estimator.name);
  return names;
}

void check_estimator(const std::string& name) {
  if (std::ranges::count(kEstimators, name, &Estimator::name) > 0) return;
  throw UsageError(
      fmt::format("'{}' is not an estimator. Choose from: {}.", name, join(share_estimators(), ", ")));
}

double estimate_share(const Context& context, const std::string& name, HeldOut& held_out) {
  return std::ranges::find(kEstimators, name, &Estimator::name)->share(context, held_out);
}

std::map<std::string, double> estimate_shares(const Context& context, const ScreenOptions& options,
                                              HeldOut& held_out) {
  std::map<std::string, double> shares;
  for (const Estimator& estimator : kEstimators) {
    if (estimator.is_always_run || options.all_estimators || estimator.name == options.estimator)
      shares.emplace(estimator.name, estimator.share(context, held_out));
  }
  return shares;
}

bool disagree_widely(const std::map<std::string, double>& estimates) {
  std::vector<double> shares;
  for (const auto& [name, share] : estimates) shares.push_back(share);
  std::ranges::sort(shares);
  const auto far_apart = [](double x, double y) { return std::abs(x - y) > std::max(0.02, std::min(x, y)); };
  const std::size_t quarter = shares.size() / 4;
  return far_apart(shares[quarter], shares[shares.size() - 1 - quarter]) ||
         far_apart(estimates.at(std::string(kEstimators[0].name)), shares[shares.size() / 2]);
}

}  // namespace forelink
