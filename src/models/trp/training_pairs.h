#pragma once

#include <cstdint>
#include <vector>

#include "models/trp/engine.h"
#include "models/trp/windows.h"

namespace forelink {

/// One epoch's pairs, shuffled. A pair is labeled in a window if it is linked within a horizon of the
/// window's end. It can count once both its terms could be labeled, so the network also meets terms that it
/// knows only by their descriptions.
///
/// The paper's recipe takes the links of the last graph, and for each window but the last, 20 uniform
/// partners for each of its terms that are not linked by the cut-off. A label stays. Nothing is known beyond
/// the cut-off, so the last window repeats the labels of the one before (section 3.3).
///
/// In the forecast recipe a pair counts in one window, whose horizon is over and in which it is not yet
/// linked. It takes all that are labeled, and draws the terms of the others by their popularity in that
/// window.
struct TrainingPairs {
  TrainingPairs(const Windows& windows, std::uint64_t seed);

  /// The pairs of a range are first sorted as an engine likes them.
  TrpBatch batch(std::size_t begin, std::size_t end);
  [[nodiscard]] double labeled_share() const {
    return static_cast<double>(labeled_states) / static_cast<double>(states);
  }

  std::vector<Pair> pairs;
  std::vector<std::uint8_t> counted_from;
  std::vector<std::uint8_t> labeled_from;
  std::vector<std::uint8_t> counted_until;
  /// A pair has one state for each window in which it counts.
  std::size_t states = 0;
  std::size_t labeled_states = 0;
};

}  // namespace forelink
