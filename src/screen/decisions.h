#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "read/table.h"
#include "screen/paper_index.h"

namespace forelink {

/// One row of a file of decisions.
struct LoggedDecision : ScreenDecision {
  /// The paper's place in `ScreenInput`, and the record of it that the row names.
  std::size_t row = 0;
  std::size_t record = 0;
  /// The file's place among the files, and the row's among its rows.
  std::size_t file = 0;
  std::size_t place = 0;
  /// When it was made, in seconds since 1970.
  std::optional<double> time = {};
};

/// The columns of a file of decisions, by field: "id", "decision", "reviewer" and so on.
const DataMap& decision_columns();

/// A decision that names no reviewer is its file's: ann.csv holds those of "ann".
std::string reviewer_of_file(const std::vector<std::filesystem::path>& paths, std::size_t file);

/// Returns the decisions in the order of the files and their rows. Throws if one fits no paper, or
/// contradicts its title.
std::vector<LoggedDecision> read_decisions(const Context& context,
                                           const std::vector<std::filesystem::path>& paths,
                                           const ScreenInput& input, const PaperIndex& index);

/// Returns the decisions in the order of screening: by their times, and otherwise as they stand. A row
/// without a time follows the rows above it, unless its file's times show that the rows were moved. It then
/// comes first, where it cannot help the stopping test.
std::vector<const LoggedDecision*> in_order_of_screening(std::span<const LoggedDecision> decisions);

}  // namespace forelink
