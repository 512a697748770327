#pragma once

#include "models/trp/windows.h"

namespace forelink {

// The network's own score is not a probability. These return the slope and intercept that turn it into a
// logit: in row 0 for two known terms, and in row 1 for a pair with a new term. The engine must have encoded
// the model's windows, and is left with some terms added.

/// For the paper's recipe. The slope is Platt's, fitted to the candidates of the last window whose horizon is
/// over. The intercept makes the candidates at the cut-off link at the same overall rate as those did.
Matrix calibrate_by_platt(const Context& context, const Windows& windows, TrpEngine& engine,
                          std::uint64_t seed);

/// For the forecast recipe, whose logit also has the logarithms of both terms' `popularity_weight`. The
/// intercept makes the expected links those of the last finished window, scaled by the papers to be expected.
Matrix calibrate_by_volume(const Context& context, const Windows& windows, TrpEngine& engine,
                           std::uint64_t seed);

}  // namespace forelink
