#pragma once

#include <utility>
#include <vector>

#include "forelink/backtest.h"
#include "graph/graph.h"
#include "study/store.h"

namespace forelink {

struct TestWindow {
  Month until = 0;
  Span horizon;
};

/// The options' window, by default the last that the papers cover. Throws `ShortHistory` if they do not cover
/// it and one before it. Tells the user what was chosen and what may spoil the test.
TestWindow choose_window(const Context& context, const Store& store, const Corpus& all,
                         const BacktestOptions& options);

/// `Graph::new_links`, but throws `ShortHistory` if there are none.
std::vector<Pair> require_new_links(const Context& context, const Graph& graph, const Corpus& later,
                                    Span horizon);

}  // namespace forelink
