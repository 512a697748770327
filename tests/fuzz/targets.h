#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace forelink::test {

/// A parser, which on any bytes must return or throw `Error`.
struct FuzzTarget {
  std::string_view name;
  /// Returns how many records, terms or mentions it found.
  std::size_t (*run)(std::string_view bytes);
  /// Inputs on which it finds some.
  std::vector<std::string> seeds;
};

const std::vector<FuzzTarget>& fuzz_targets();

}  // namespace forelink::test
