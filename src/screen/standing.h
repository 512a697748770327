#pragma once

#include <cstdint>

namespace forelink {

/// What is known of a paper, for one label.
enum class Standing : std::uint8_t {
  kUndecided,
  kPositive,
  kNegative,
  /// These mark the papers of the pile that have been screened.
  kIncluded,
  kExcluded,
  kDisputed,
};

constexpr bool is_in_pile(Standing standing) {
  return standing != Standing::kPositive && standing != Standing::kNegative;
}

}  // namespace forelink
