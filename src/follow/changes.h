#pragma once

#include "forecast/forecaster.h"
#include "forelink/follow.h"

namespace forelink {

/// Compares the model's list for a query with that of the model before the last update, or with that of a
/// model that is trained up to `options.since`.
Changes find_changes(const Context& context, const Store& store, const Forecaster& now,
                     ChangeOptions options);

}  // namespace forelink
