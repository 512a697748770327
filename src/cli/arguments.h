#pragma once

#include <optional>

#include "options/table.h"

namespace forelink::cli {

struct Call {
  Command command;
  Arguments arguments;
};

/// Returns nothing if the call only asked for help or the version, which is then printed. Throws
/// `UsageError`.
std::optional<Call> parse_call(int argc, char** argv);

}  // namespace forelink::cli
