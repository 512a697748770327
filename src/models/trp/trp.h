#pragma once

#include <array>

#include "models/model.h"

namespace forelink {

// The Temporal Relationship Predictor (Akujuobi et al. 2020). docs/trp.md maps the paper to the code.

inline constexpr int kTrpVersion = 1;
inline constexpr std::array kPaperRates{1e-3, 5e-3, 1e-2, 5e-2};

/// Returns the request with the paper's recipe, and its other settings as they are.
inline TrainRequest as_in_paper(TrainRequest request) {
  request.trp.recipe = Recipe::kPaper;
  return request;
}

/// With validation, each learning rate is first trained without the last horizon and stopped early on it. The
/// best rate and number of epochs are then trained on everything.
Trained train_trp(const Context& context, const Graph& graph, const TrainRequest& request);

}  // namespace forelink
