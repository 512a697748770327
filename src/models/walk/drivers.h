#pragma once

#include <vector>

#include "compute/network.h"
#include "compute/pair_features.h"
#include "forelink/explain.h"

namespace forelink {

/// Splits the difference between the pair's logit and that of an ordinary pair, whose features are the mean
/// of a fixed sample, among five groups of features, by their exact Shapley values.
std::vector<Driver> walk_drivers(const PairFeatures& features, const Network& network, Pair pair);

}  // namespace forelink
