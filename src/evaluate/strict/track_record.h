#pragma once

#include "forelink/backtest.h"
#include "forelink/forecast.h"
#include "study/store.h"

namespace forelink {

/// Repeats a query one horizon before the model's cut-off, and counts the rows that came true.
TrackRecord track_record(const Context& context, const Store& store, const PredictOptions& options);

}  // namespace forelink
