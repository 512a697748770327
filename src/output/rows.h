#pragma once

#include <ostream>

#include "options/arguments.h"
#include "output/fields.h"

namespace forelink {

inline std::vector<std::string> keys_of(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& item : object.items()) keys.push_back(item.key());
  return keys;
}

/// JSON on one line.
std::string compact(const Json& value);

/// Writes objects as rows, with a column for each of `columns`. JSON gets the objects whole, as an array.
///
/// TSV is never quoted, so its tabs and line ends become spaces. In TSV and CSV a list is joined by "|",
/// and text that a spreadsheet would run as a formula gets a "'" before it.
void write_rows(std::ostream& out, Format format, const std::vector<std::string>& columns, const Json& rows);
/// The same with all the columns that a table can have.
void write_all(std::ostream& out, Format format, const Rows& rows);
std::string csv_of(const Rows& rows);

/// The parts of `write_rows` for TSV and CSV, for rows that are too many to hold.
void write_header(std::ostream& out, Format format, const std::vector<std::string>& columns);
void write_row(std::ostream& out, Format format, const std::vector<std::string>& columns, const Json& row);

/// Writes one object: as itself in JSON, a line for each field in a table, and one row in TSV and CSV.
/// Fields that hold objects appear in JSON alone.
void write_fields(std::ostream& out, Format format, const Json& fields);

}  // namespace forelink
