#pragma once

#include "models/model.h"

namespace forelink {

// The walk model is a small network over a pair's place in the graph. It learns from two earlier graphs
// which pairs went on to link. docs/walk.md gives the idea.

inline constexpr int kWalkVersion = 2;

Trained train_walk(const Context& context, const Graph& graph, const TrainRequest& request);

std::unique_ptr<Scorer> make_walk_scorer(const Context& context, const Graph& graph, Span horizon,
                                         Matrices matrices);

}  // namespace forelink
