#pragma once

#include <utility>
#include <vector>

#include "models/walk/examples.h"
#include "models/walk/network.h"
#include "pu/logistic_line.h"

namespace forelink {

/// A baseline that is a weighted sum of a few of a network's inputs, and so can stand in for the network.
struct PlainScore {
  /// Returns a network that applies the line to the sum.
  [[nodiscard]] Network network(LogisticLine line = {}) const;
  /// Returns one that ranks as the sum does, with the probabilities that fit the examples.
  [[nodiscard]] Network calibrated(const TrainingSet& examples) const;

  std::size_t inputs = 0;
  std::vector<std::pair<std::size_t, float>> weights;
};

}  // namespace forelink
