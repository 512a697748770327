#pragma once

#include <vector>

#include "forelink/explain.h"
#include "models/walk/engine.h"

namespace forelink {

/// Splits the difference between the pair's logit and that of an ordinary pair, whose features are the mean
/// of a fixed sample, among five groups of features, by their exact Shapley values.
std::vector<Driver> walk_drivers(const WalkEngine& engine, const PairFeatures& features,
                                 const Network& network, Pair pair);

}  // namespace forelink
