#pragma once

#include <cstdint>
#include <optional>

#include "forelink/dates.h"
#include "forelink/risk.h"

namespace forelink {

enum class Aggregator : std::uint8_t { kMean, kMaxPool };

/// What TRP learns from, and by which loss. Studies store the numbers.
enum class Recipe : std::uint8_t {
  /// Tells the pairs that linked next from others of equally popular terms, by the logistic loss.
  kForecast = 1,
  /// Tells links from uniform pairs, by a PU risk.
  kPaper = 2,
};

/// Settings of the model "trp". docs/trp.md explains the method.
struct TrpOptions {
  /// Only the paper's recipe has `risk`, `prior`, `elbo_weight` and `ascent`.
  Risk risk = Risk::kUpu;
  /// Fixes the positive prior, which is otherwise estimated.
  std::optional<double> prior;
  Aggregator aggregator = Aggregator::kMean;
  /// Samples 10 neighbors and 20 of each, rather than using all.
  bool sample_neighbors = false;
  /// The length of a window; by default the horizon.
  std::optional<Span> window;
  /// The most windows. The first takes in all the papers before it.
  std::size_t windows = 4;
  /// By default 2, in the paper's recipe 3, and with `validate` at most 10.
  std::optional<std::size_t> epochs;
  std::size_t batch = 4096;
  double learning_rate = 0.005;
  /// The share of the ELBO's gradient that reaches the network.
  double elbo_weight = 0;
  /// Chooses the epochs by early stopping on the last window before the cut-off.
  bool validate = false;
  /// Also chooses the learning rate there, from the paper's four.
  bool rate_grid = false;
  Recipe recipe = Recipe::kForecast;
  /// Where nnPU's negative part is below zero, ascends it (Kiryo et al. 2017) rather than clamp it.
  bool ascent = false;

  [[nodiscard]] bool has_paper_settings() const {
    return risk != Risk::kUpu || prior || elbo_weight != 0 || ascent;
  }
  [[nodiscard]] bool follows_paper() const { return recipe == Recipe::kPaper; }

  friend bool operator==(const TrpOptions&, const TrpOptions&) = default;
};

/// What training arrived at.
struct TrpInfo {
  /// The positive prior: the estimate, unless the options fix it. It is zero outside the paper's recipe.
  double prior = 0;
  /// The share of the training pairs that were labeled, over all windows.
  double labeled_share = 0;
  std::size_t windows = 0;
  std::size_t epochs = 0;
  double learning_rate = 0;
};

}  // namespace forelink
