#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "findings/passage.h"

// These read ASCII in lower case, in which "~" stands for the sign of plus or minus.

namespace forelink {

/// Removes a number such as "-0.5", ".05" or "1,200" from the start of the text, and returns it.
std::optional<float> take_number(std::string_view& text);

/// Removes what follows a measurement, "%" or "~ 0.3", and returns whether there was any.
bool take_measure(std::string_view& text);

/// Reads what follows the word "p". If that is " < 0.05" or "-value = ns", removes it and returns its class.
std::optional<Cue> take_p_value(std::string_view& text);

/// The same for the limits that follow the word "ci" or "interval", as in " 0.7 to 1.2".
std::optional<Cue> take_interval(std::string_view& text, bool is_of_ratio);

}  // namespace forelink
