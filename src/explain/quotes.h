#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "terms/tagging/tagger.h"

namespace forelink {

struct Quote {
  std::string text;
  /// The bytes that name the terms.
  std::vector<std::pair<std::size_t, std::size_t>> marks;
  /// 3 if one sentence names both terms, and otherwise how many of them the text names.
  int strength = 0;
  /// What that one sentence says of the two; see `effect_in`.
  std::string effect = {};
};

/// The shortest sentence of a `paper_text` that names two of the tagger's terms, or else the first for each.
Quote quote(Tagger& tagger, std::string_view text, std::uint32_t a, std::uint32_t b);

}  // namespace forelink
