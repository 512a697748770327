#pragma once

#include "forecast/target_scores.h"

namespace forelink {

/// Returns `network`, unless it has few examples and a baseline had a higher average precision in the last
/// horizon. The best baseline then takes its place. The hits at one depth would be a noisier judge.
Trained unless_beaten(const Context& context, const Store& store, const Target& target, const Model& model,
                      const TrainRequest& request, Trained network);

/// Returns the scores that a model with these settings would show. The graph's cache keeps it, so that it is
/// trained only once.
std::unique_ptr<TargetScores> shown_scores(const Context& context, const Store& store, const Target& target,
                                           const ModelInfo& settings);

}  // namespace forelink
