#pragma once

#include <cstdint>
#include <string_view>

namespace forelink {

/// What a positive-unlabeled learner minimizes. docs/pu.md gives the formulas.
enum class Risk : std::uint8_t { kUpu, kNnpu, kPn };

/// Returns "upu", "nnpu" or "pn".
std::string_view risk_name(Risk risk);

}  // namespace forelink
