#pragma once

#include <string>
#include <string_view>

namespace forelink {

/// Tells whether a sentence says that one term "raises" or "lowers" another, or has "no effect" on it. The
/// first term's mention ends at the byte `first_end`, and the second's begins at `second_begin` and ends at
/// `second_end`. Returns nothing where the sentence asks rather than finds, has words of both directions, or
/// has no such word.
///
/// In "Magnesium did not reduce headache", the word between the terms lowers and is negated, so there is no
/// effect.
std::string effect_in(std::string_view sentence, std::size_t first_end, std::size_t second_begin,
                      std::size_t second_end);

}  // namespace forelink
