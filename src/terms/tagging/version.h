#pragma once

#include <cstdint>

namespace forelink {

/// Raise this whenever the same dictionary would tag a text differently, so that studies are tagged again.
inline constexpr std::int64_t kTaggerVersion = 3;

}  // namespace forelink
