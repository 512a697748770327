#pragma once

#include <span>
#include <string>

#include "study/citations.h"

namespace forelink {

/// Tells whether a paper is a "trial", a "review", or a study of "cell", "animal" or "human", from its
/// publication types, the names of its terms and its text. Returns nothing if none of them tells.
std::string study_type_of(const Citation& citation, std::span<const std::string> terms);

/// Returns what identifies the work that a paper reports: the registry number of its trial, or else its
/// title. It is empty for a paper with neither.
std::string work_of(const Citation& citation);

}  // namespace forelink
