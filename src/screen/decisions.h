#pragma once

#include "screen/screen_input.h"

namespace forelink {

/// Marks the papers that the reviewer has decided on, and returns the decisions in order: 1 to include. A row
/// with an empty decision is passed over, and of two for one paper the later holds.
std::vector<std::uint8_t> apply_decisions(const Context& context,
                                          const std::vector<std::filesystem::path>& paths,
                                          ScreenInput& input);

}  // namespace forelink
