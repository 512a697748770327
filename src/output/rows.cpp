#include "output/rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/text.h"

namespace forelink {
namespace {

/// Three decimals, or as many as two significant digits need.
std::string short_number(double value) {
  if (std::abs(value) >= 100) return grouped(static_cast<std::uint64_t>(std::llround(value)));
  const int decimals =
      value == 0 ? 3 : std::clamp(1 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 3, 9);
  return fmt::format("{:.{}f}", value, decimals);
}

std::string cell_text(const Json& value, Format format) {
  const bool for_people = format == Format::kTable;
  if (value.is_null()) return "";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float())
    return for_people ? short_number(value.get<double>()) : fmt::format("{:.6g}", value.get<double>());
  if (value.is_number_unsigned() && for_people) return grouped(value.get<std::uint64_t>());
  if (value.is_boolean() && for_people) return value.get<bool>() ? "yes" : "no";
  if (!value.is_array()) return compact(value);
  std::vector<std::string> items;
  for (const auto& item : value) items.push_back(cell_text(item, format));
  return join(items, for_people ? "; " : "|");
}

std::string spreadsheet_cell(const Json& value, Format format) {
  std::string text = cell_text(value, format);
  if (value.is_number()) return text;
  return format == Format::kTsv ? tsv_cell(text) : csv_quoted(guard_formula(std::move(text)));
}

void write_table(std::ostream& out, const std::vector<std::string>& columns, const Json& rows) {
  std::vector<std::vector<std::string>> lines{columns};
  std::vector<bool> numeric(columns.size());
  for (const auto& row : rows) {
    auto& line = lines.emplace_back();
    for (std::size_t k = 0; k < columns.size(); ++k) {
      line.push_back(printable(cell_text(row.at(columns[k]), Format::kTable)));
      numeric[k] = numeric[k] || row.at(columns[k]).is_number();
    }
  }
  std::vector<std::size_t> widths(columns.size());
  for (const auto& line : lines) {
    for (std::size_t k = 0; k < line.size(); ++k) widths[k] = std::max(widths[k], display_width(line[k]));
  }
  for (const auto& line : lines) {
    std::string text;
    for (std::size_t k = 0; k < line.size(); ++k) {
      const std::string padding(widths[k] - display_width(line[k]), ' ');
      text += (numeric[k] ? padding + line[k] : line[k] + padding) + "  ";
    }
    out << text.substr(0, text.find_last_not_of(' ') + 1) << '\n';
  }
}

}  // namespace

std::string compact(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void write_header(std::ostream& out, Format format, const std::vector<std::string>& columns) {
  out << join(columns, format == Format::kTsv ? "\t" : ",") << '\n';
}

void write_row(std::ostream& out, Format format, const std::vector<std::string>& columns, const Json& row) {
  std::vector<std::string> cells;
  cells.reserve(columns.size());
  for (const auto& column : columns) cells.push_back(spreadsheet_cell(row.at(column), format));
  write_header(out, format, cells);
}

void write_rows(std::ostream& out, Format format, const std::vector<std::string>& columns, const Json& rows) {
  if (format == Format::kTable) {
    write_table(out, columns, rows);
  } else if (format == Format::kJson) {
    out << '[';
    for (std::size_t k = 0; k < rows.size(); ++k) out << (k > 0 ? ",\n" : "\n") << compact(rows[k]);
    out << "\n]\n";
  } else {
    write_header(out, format, columns);
    for (const auto& row : rows) write_row(out, format, columns, row);
  }
}

void write_all(std::ostream& out, Format format, const Rows& rows) {
  write_rows(out, format, rows.blank.names(), rows.json);
}

std::string csv_of(const Rows& rows) {
  std::ostringstream text;
  write_all(text, Format::kCsv, rows);
  return text.str();
}

void write_fields(std::ostream& out, Format format, const Json& fields) {
  if (format == Format::kJson) {
    out << fields.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
    return;
  }
  std::vector<std::string> columns;
  std::size_t width = 0;
  for (const auto& [name, value] : fields.items()) {
    if (value.is_object() || (value.is_array() && (value.empty() || value[0].is_object()))) continue;
    columns.push_back(name);
    width = std::max(width, name.size());
  }
  if (format != Format::kTable) {
    write_rows(out, format, columns, Json::array({fields}));
    return;
  }
  for (const auto& name : columns) {
    const std::string label = replace_all(name, "_", " ");
    if (!fields.at(name).is_null())
      out << fmt::format("{:{}}  {}\n", label, width, printable(cell_text(fields.at(name), format)));
  }
}

}  // namespace forelink
