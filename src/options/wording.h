#pragma once

#include "forelink/message.h"

namespace forelink {

// Each is a `Wording`: how one front names an option in a message.

/// Python's: as_of=, or protocol="paper".
std::string as_keyword(std::string_view name, std::string_view value);
/// The server's and its page's: 'as_of', rank=likely, or the control's label. An option that no request can
/// set keeps its flag, and says so.
std::string as_parameter(std::string_view name, std::string_view value);
/// A report's, whose reader has no program at hand: "min papers".
std::string as_words(std::string_view name, std::string_view value);

}  // namespace forelink
