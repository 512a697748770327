#pragma once

#include <cstdint>
#include <vector>

#include "models/trp/engine.h"
#include "models/trp/windows.h"

namespace forelink {

/// One epoch's pairs, shuffled: the links of the last graph, and for each window but the last, 20 uniform
/// partners for each of its terms that are not linked by the cut-off.
///
/// A pair is labeled in a window if it is linked within a horizon of the window's end, and stays so. Nothing
/// is known beyond the cut-off, so the last window repeats the labels of the one before (section 3.3). A pair
/// counts from the window in which both its terms could be labeled, so the network also meets terms that it
/// knows only by their descriptions.
struct TrainingPairs {
  TrainingPairs(const Windows& windows, std::uint64_t seed);

  [[nodiscard]] TrpBatch batch(std::size_t begin, std::size_t end) const;

  std::vector<Pair> pairs;
  std::vector<std::uint8_t> counted_from;
  std::vector<std::uint8_t> labeled_from;
  /// A pair has one state for each window in which it counts.
  std::size_t states = 0;
  std::size_t labeled_states = 0;
};

}  // namespace forelink
