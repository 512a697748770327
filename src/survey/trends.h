#pragma once

#include "forelink/survey.h"
#include "study/store.h"

namespace forelink {

/// Does what `Study::trends` describes. Throws `ShortHistory` unless the last two horizons have papers.
Trends forecast_trends(const Context& context, const Store& store, TrendOptions options);

}  // namespace forelink
