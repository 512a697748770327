#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "options/table.h"

namespace forelink {

enum class Front : std::uint8_t { kCommandLine, kPython, kServer };

/// The texts that were given for each option, under the name that the front knows it by.
using GivenOptions = std::map<std::string, std::vector<std::string>>;

/// The option's names on a front, the main one first: "--report" and "--digest", or "as_of".
std::vector<std::string> names_on(Front front, const Option& option);

/// Checks what was given against the command's rows in these scopes, and fills in the library's structs.
/// Other names are the front's own, and are ignored. Throws `UsageError`, with the values that are allowed.
Arguments read_arguments(Front front, Command command, const GivenOptions& given,
                         unsigned scopes = kEveryScope);

/// Checks structs that a C++ caller filled in against the same ranges.
void check_ranges(Command command, unsigned scopes, Arguments arguments);

/// The values of the command's options in these scopes, as one text to hash.
std::string describe_values(Command command, unsigned scopes, Arguments arguments);

}  // namespace forelink
