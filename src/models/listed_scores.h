#pragma once

#include <memory>
#include <span>

#include "models/scorer.h"

namespace forelink {

/// A scorer that looks its scores up, and gives `otherwise` to a pair that is not listed. No pair may be
/// listed twice, in either order.
std::unique_ptr<Scorer> listed_scores(std::size_t terms, std::span<const Pair> pairs,
                                      std::span<const float> scores, float otherwise);

}  // namespace forelink
