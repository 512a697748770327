#pragma once

#include <map>
#include <string>
#include <vector>

#include "screen/screen_input.h"

namespace forelink {

/// Each label's known papers, as ascending rows of the input.
using LabelMembers = std::map<std::string, std::vector<std::size_t>>;

/// Fills in the labels and the rows, with each paper's likeliest labels among those that it is not known to
/// have. A row's `paper` is its row in the input.
void screen_many_labels(const Context& context, const ScreenInput& input, const LabelMembers& labels,
                        const ScreenOptions& options, Screening& screening);

}  // namespace forelink
