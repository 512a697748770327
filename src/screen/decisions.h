#pragma once

#include "screen/screen_input.h"

namespace forelink {

/// Marks the papers that the reviewer has decided on, and returns the decisions in order, with 1 for include.
/// Empty decisions are skipped. If a paper has two decisions, the later one holds.
std::vector<std::uint8_t> apply_decisions(const Context& context,
                                          const std::vector<std::filesystem::path>& paths,
                                          ScreenInput& input);

}  // namespace forelink
