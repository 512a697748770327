#pragma once

#include <filesystem>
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
};

/// The columns of a file of decisions, by field: "id", "decision", "reviewer" and so on.
const DataMap& decision_columns();

/// A decision that names no reviewer is its file's: ann.csv holds those of "ann".
std::string reviewer_of_file(const std::vector<std::filesystem::path>& paths, std::size_t file);

/// Returns the decisions on the pile, in order. Throws if one fits no paper, or contradicts its title.
std::vector<LoggedDecision> read_decisions(const Context& context,
                                           const std::vector<std::filesystem::path>& paths,
                                           const ScreenInput& input, const PaperIndex& index);

}  // namespace forelink
