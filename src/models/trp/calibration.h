#pragma once

#include <cstdint>
#include <span>

#include "models/trp/weights.h"
#include "models/trp/windows.h"

namespace forelink {

/// TRP's own score is no probability. This gives the slope and intercept that make it the logit of one: in
/// row 0 for two known terms, and in row 1 for a pair with a new term.
///
/// The slope is Platt's, fitted to the candidates of the last window whose horizon is over. The intercept
/// makes the candidates at the cut-off link at the same overall rate as those did.
Matrix calibrate(const Context& context, const Windows& windows, const TrpWeights& weights,
                 std::span<const MatrixView> embeddings, std::uint64_t seed);

}  // namespace forelink
