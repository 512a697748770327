#pragma once

#include <vector>

#include "explain/evidence.h"

namespace forelink {

/// Finds the papers that come close to linking two terms of the corpus, which share too few. A paper counts
/// once, under the closest kind that it fits.
std::vector<NearMiss> find_near_misses(const Corpus& corpus, const SparsityPattern& uncounted,
                                       std::uint32_t a, std::uint32_t b, EvidenceFinder& evidence);

}  // namespace forelink
