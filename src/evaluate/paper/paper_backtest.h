#pragma once

#include "forelink/paper_backtest.h"
#include "study/store.h"

namespace forelink {

/// Tests TRP and its baselines as their paper does: on a sample of pairs, with the terms that are new.
PaperBacktest backtest_paper(const Context& context, const Store& store, const PaperBacktestOptions& options);

}  // namespace forelink
