#include <fmt/format.h>

#include <algorithm>

#include "base/data_file.h"
#include "base/text.h"
#include "forelink/findings.h"
#include "forelink/forecast.h"
#include "read/documents.h"
#include "read/table.h"
#include "terms/stop_list.h"

namespace forelink {

std::vector<Question> read_questions(const std::filesystem::path& path) {
  static const DataMap kColumns = data_map("columns/pairs.tsv");
  TextStream text = open_text(path);
  Table table(text, kColumns);
  const std::size_t a = table.find(kColumns.at("term_a"));
  const std::size_t b = table.find(kColumns.at("term_b"));
  if (a == Table::kAbsent || b == Table::kAbsent) {
    throw Error(
        fmt::format("{} needs the columns term_a and term_b (found: {}). Add a header that names them.",
                    text.name(), table.describe_header()));
  }
  const std::size_t id = table.find(kColumns.at("id"));
  std::vector<Question> pairs;
  while (table.next()) {
    if (table.width() > table.header().size()) {
      text.fail(table.line(),
                "the row has more cells than the header. Put quotes around a name that holds a comma.");
    }
    pairs.push_back({std::string(table.cell(a)), std::string(table.cell(b)), std::string(table.cell(id))});
  }
  if (pairs.empty())
    throw Error(fmt::format("{} has a header but no pairs. Add a row for each pair.", text.name()));
  return pairs;
}

std::vector<TermPair> read_pairs(const std::filesystem::path& path) {
  std::vector<TermPair> pairs;
  for (Question& each : read_questions(path))
    pairs.push_back({std::move(each.term_a), std::move(each.term_b)});
  return pairs;
}

std::vector<std::string> read_names(const std::filesystem::path& path) {
  constexpr std::size_t kHeadBytes = 4096;
  constexpr std::size_t kHeadLines = 10;
  static const DataMap kColumns = data_map("columns/term_list.tsv");
  const auto& keys = kColumns.at("name");
  TextStream text = open_text(path);
  auto lines = split(text.peek(kHeadBytes).substr(0, kHeadBytes), '\n');
  lines.resize(std::min(lines.size(), kHeadLines));
  const bool is_table = std::ranges::any_of(lines, [&](const std::string& line) {
    return line.find_first_of("\t,;|") != kNotFound && names_a_column(line, keys);
  });
  if (!is_table) {
    auto names = read_lines(text);
    if (!names.empty() && list_has(keys, column_key(names[0]))) names.erase(names.begin());
    return names;
  }
  Table table(text, kColumns);
  const std::size_t column = table.find(keys);
  std::vector<std::string> names;
  while (table.next()) {
    if (!table.cell(column).empty()) names.emplace_back(table.cell(column));
  }
  return names;
}

}  // namespace forelink
