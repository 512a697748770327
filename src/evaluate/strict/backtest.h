#pragma once

#include "forelink/backtest.h"
#include "study/store.h"

namespace forelink {

/// Trains afresh at each cut-off, and tests every model and baseline on all the unlinked pairs.
Backtest backtest_strictly(const Context& context, const Store& store, const BacktestOptions& options);

}  // namespace forelink
