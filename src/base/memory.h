#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "forelink/context.h"

namespace forelink {

/// "350M" or "2.4G", rounded up: what `parse_memory` reads.
std::string format_memory(std::size_t bytes);

/// Refuses a step for which the process would need `total` bytes in all.
[[noreturn]] void fail_memory(const Context& context, std::string_view step, std::size_t total);

/// Refuses a step that would take the process past the context's memory by allocating `more`.
void require_memory(const Context& context, std::string_view step, std::size_t more);

/// Makes the system refuse any allocation that would take the process past the context's memory. That is for
/// a program to decide, so the library never calls it.
void limit_process_memory(const Context& context);

}  // namespace forelink
