#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "read/text_stream.h"

namespace forelink {

/// A line such as "+1 3:2 17:0.5 # id".
struct SvmlightRow {
  std::vector<std::string> labels;
  /// The features are sorted by index, and none is zero.
  std::vector<std::pair<std::uint32_t, float>> features;
  std::string comment;
};

/// Looks at the start of the text, and consumes none of it.
bool is_svmlight(TextStream& text);

/// Throws, with the line, for a feature that cannot be read, is not finite or is given twice.
void read_svmlight(TextStream& text, const std::function<void(SvmlightRow&)>& take);

}  // namespace forelink
