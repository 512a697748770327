#pragma once

#include <string>
#include <vector>

#include "forecast/forecaster.h"

namespace forelink {

/// Lists the relations that have a stored model, or enough statements for the one that a query would train.
/// The forecaster's papers are used if they are those of that training.
std::vector<std::string> trainable_relations(const Context& context, const Store& store,
                                             const Forecaster& loaded);

}  // namespace forelink
