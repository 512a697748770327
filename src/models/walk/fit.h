#pragma once

#include <cstdint>
#include <optional>

#include "forelink/context.h"
#include "models/walk/examples.h"
#include "models/walk/network.h"

namespace forelink {

/// Minimizes the logistic loss by AdamW with one cycle of the learning rate. Inputs are standardized
/// while it trains, and that is folded into the first layer, so the result takes the features as they are.
/// With `only_feature` it is blind to the others.
Network fit_network(const Context& context, const Examples& examples, std::uint64_t seed,
                    std::optional<std::size_t> only_feature = std::nullopt);

}  // namespace forelink
