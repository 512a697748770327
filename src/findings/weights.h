#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/hash.h"

namespace forelink {

/// A clue is one feature of a linear model: the hash of its name, and its value.
struct Clue {
  std::uint32_t key = 0;
  float value = 0;
};

class Clues {
 public:
  /// The clue is named by a text and any numbers or enumerators: add(1, "cue", role, distance).
  template <typename... Parts>
  void add(float value, std::string_view name, Parts... parts) {
    if (value == 0) return;
    const std::uint64_t numbers[]{0, static_cast<std::uint64_t>(parts)...};
    list.push_back({static_cast<std::uint32_t>(hash_values<std::uint64_t>(numbers, hash_text(name))), value});
  }
  /// With a `variant`, the others become new clues.
  void add(const Clues& others, float factor, std::uint32_t variant = 0) {
    for (const Clue& each : others.list) list.push_back({each.key + variant, each.value * factor});
  }

  std::vector<Clue> list;
};

/// A linear model. The key 0 has its bias.
struct Weights {
  /// Reads the model of this name from a file of data/weights.
  static Weights built_in(std::string_view file, std::string_view model);

  [[nodiscard]] double logit(const Clues& clues) const;

  std::unordered_map<std::uint32_t, float> by_key;
};

}  // namespace forelink
