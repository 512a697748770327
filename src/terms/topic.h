#pragma once

#include <algorithm>
#include <cstddef>

namespace forelink {

/// The papers on a topic, among those of one term or among all.
struct TopicShare {
  std::size_t on_topic = 0;
  std::size_t all = 0;

  [[nodiscard]] double value() const {
    return static_cast<double>(on_topic) / static_cast<double>(std::max<std::size_t>(all, 1));
  }
};

/// A term is in a topic's field if its papers are on the topic three times as often as papers at large. A
/// topic that fills much of the study leaves no room for that, so a share halfway from the usual one to 100%
/// is always enough.
inline bool is_in_field(TopicShare term, TopicShare at_large) {
  constexpr double kLeastLift = 3;
  return term.on_topic > 0 &&
         term.value() >= std::min(kLeastLift * at_large.value(), (1 + at_large.value()) / 2);
}

}  // namespace forelink
