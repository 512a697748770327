#pragma once

#include <span>
#include <string>
#include <string_view>

#include "read/paper.h"

namespace forelink {

inline constexpr std::string_view kRetractedType = "Retracted Publication";

/// Returns `kRetracted` or `kRetractionNotice` if a type or the title says so, and otherwise `kNo`.
/// "Retraction of: Kelp and gout" is a notice, and "Retraction of the eardrum" a paper.
LeftOut retraction_in(std::string_view title, std::span<const std::string> publication_types);

/// Takes the cell of a column `retracted`. Any value but false, such as a date or a reason, retracts the
/// paper.
void take_retracted(std::string_view cell, Paper& paper);

}  // namespace forelink
