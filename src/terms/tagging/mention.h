#pragma once

#include <cstdint>

#include "terms/tagging/dictionary.h"

namespace forelink {

struct Mention {
  /// The term's index in the dictionary.
  std::uint32_t term = 0;
  /// Positions are in bytes.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  Certainty certainty = Certainty::kSure;
};

}  // namespace forelink
