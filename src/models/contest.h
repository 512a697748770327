#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/model.h"

namespace forelink {

// A network that has few examples can lose to a score that needs no training. It is then not shown.

/// The average precision of a network and of its baselines in the backtest of the last horizon. The hits at
/// one depth would be a noisier judge.
struct Contest {
  double network = 0;
  std::vector<std::pair<std::string, double>> baselines = {};
};

/// Returns `network`, unless it has few examples and a baseline beats it. The best baseline then takes its
/// place. `hold_contest` throws `ShortHistory` if there is no past to test on.
Trained unless_beaten(Trained network, const std::function<Contest()>& hold_contest,
                      const std::function<Trained(const std::string& baseline)>& calibrate);

/// The same for what a model of shared papers has made of the request.
Trained unless_beaten(const Context& context, const Model& model, const Graph& graph,
                      const TrainRequest& request, Trained network);

/// Does what `train_scorer` does, but returns the scorer that a forecast would show.
std::unique_ptr<Scorer> train_shown_scorer(const Context& context, const Model& model, const Graph& graph,
                                           const TrainRequest& request);

}  // namespace forelink
