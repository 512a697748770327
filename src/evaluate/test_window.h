#pragma once

#include "forelink/backtest.h"
#include "graph/graph.h"
#include "study/store.h"

namespace forelink {

struct TestWindow {
  Month until = 0;
  Span horizon;
};

/// Returns the window that the options name, or else the last that the papers cover, and reports the choice.
/// Throws `ShortHistory` unless the papers cover that window and one before it.
TestWindow choose_window(const Context& context, const Store& store, const Corpus& all,
                         const BacktestOptions& options);

}  // namespace forelink
