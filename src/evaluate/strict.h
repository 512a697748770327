#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "forelink/backtest.h"
#include "models/scorer.h"

namespace forelink {

/// Whether a pair, in either order, is among `new_links`, which are sorted with a < b.
bool came_true(std::span<const Pair> new_links, Pair pair);

enum class ScoreKind : std::uint8_t { kLogit, kArbitrary };

/// The strict protocol: ranks every candidate of the graph, and measures that against the links that came.
/// All figures are exact, and no score is kept but those of the new links.
BacktestRow evaluate_strictly(const Context& context, const std::string& name, const Graph& graph,
                              const Scorer& scorer, ScoreKind kind, std::span<const Pair> new_links,
                              std::uint64_t seed);

}  // namespace forelink
