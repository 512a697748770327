#pragma once

#include <cstdint>

#include "compute/network.h"
#include "forelink/context.h"
#include "models/walk/examples.h"

namespace forelink {

/// Minimizes the logistic loss by AdamW with one cycle of the learning rate. Inputs are standardized
/// while it trains, and that is folded into the first layer, so the result takes the features as they are.
Network fit_network(const Context& context, const Examples& examples, std::uint64_t seed);

}  // namespace forelink
