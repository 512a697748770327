#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace forelink {

/// Reads a column of times as seconds since 1970: in ISO 8601, as a spreadsheet saves them, or as a count of
/// seconds, milliseconds or a spreadsheet's days. Whether the day or the month comes first is told from the
/// whole column. A cell that cannot be read has no time, and neither has one whose day and month cannot be
/// told apart where that would change the order.
std::vector<std::optional<double>> parse_decision_times(std::span<const std::string> cells);

}  // namespace forelink
