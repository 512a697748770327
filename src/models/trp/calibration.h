#pragma once

#include "models/trp/windows.h"

namespace forelink {

/// TRP's own score is not a probability. This returns the slope and intercept that turn it into a logit: in
/// row 0 for two known terms, and in row 1 for a pair with a new term.
///
/// The slope is Platt's, fitted to the candidates of the last window whose horizon is over. The intercept
/// makes the candidates at the cut-off link at the same overall rate as those did.
/// The engine must have encoded the windows, and is left with some terms added.
Matrix calibrate(const Context& context, const Windows& windows, TrpEngine& engine, std::uint64_t seed);

}  // namespace forelink
