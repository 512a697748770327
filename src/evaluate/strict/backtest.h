#pragma once

#include "forecast/forecaster.h"
#include "forelink/backtest.h"
#include "forelink/explain.h"
#include "forelink/forecast.h"
#include "study/store.h"

namespace forelink {

/// Trains afresh at each cut-off, and tests every model and baseline on all the unlinked pairs.
Backtest backtest_strictly(const Context& context, const Store& store, const BacktestOptions& options);

/// Repeats a query one horizon before the model's cut-off, and counts the rows that came true.
TrackRecord track_record(const Context& context, const Store& store, const PredictOptions& options);

/// Repeats a query about a term one horizon earlier, for terms that then had about as many papers.
TermRecord term_record(const Context& context, const Forecaster& forecaster, const PredictOptions& options,
                       bool by_model);

}  // namespace forelink
