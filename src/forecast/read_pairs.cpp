#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forelink/forecast.h"
#include "read/documents.h"
#include "read/table.h"
#include "terms/stop_list.h"

namespace forelink {

std::vector<TermPair> read_pairs(const std::filesystem::path& path) {
  const std::vector<std::string> keys_a{"terma", "term1", "ida"};
  const std::vector<std::string> keys_b{"termb", "term2", "idb"};
  TextStream text = open_text(path);
  Table table(text, [&](const std::string& key) {
    return std::ranges::count(keys_a, key) + std::ranges::count(keys_b, key) > 0;
  });
  const std::size_t a = table.find(keys_a);
  const std::size_t b = table.find(keys_b);
  if (a == Table::kAbsent || b == Table::kAbsent) {
    throw Error(
        fmt::format("{} needs the columns term_a and term_b (found: {}). Add a header that names them.",
                    text.name(), table.describe_header()));
  }
  std::vector<TermPair> pairs;
  while (table.next()) {
    if (table.width() > table.header().size()) {
      text.fail(table.line(),
                "the row has more cells than the header. Put quotes around a name that holds a comma.");
    }
    pairs.push_back({std::string(table.cell(a)), std::string(table.cell(b))});
  }
  if (pairs.empty())
    throw Error(fmt::format("{} has a header but no pairs. Add a row for each pair.", text.name()));
  return pairs;
}

std::vector<std::string> read_names(const std::filesystem::path& path) {
  constexpr std::size_t kHeadBytes = 4096;
  constexpr std::size_t kHeadLines = 10;
  static const auto kKeys =
      split("term name drug drugname gene genesymbol symbol candidate candidates compound id", ' ');
  const auto is_key = [](const std::string& key) { return std::ranges::count(kKeys, key) > 0; };
  TextStream text = open_text(path);
  auto lines = split(text.peek(kHeadBytes).substr(0, kHeadBytes), '\n');
  lines.resize(std::min(lines.size(), kHeadLines));
  const bool is_table = std::ranges::any_of(lines, [&](std::string line) {
    std::ranges::replace_if(line, [](char c) { return c == '\t' || c == ';' || c == '|'; }, ',');
    const auto cells = split(line, ',');
    return line.find(',') != std::string::npos && std::ranges::any_of(cells, is_key, column_key);
  });
  if (!is_table) {
    auto names = read_lines(text);
    if (!names.empty() && is_key(column_key(names[0]))) names.erase(names.begin());
    return names;
  }
  Table table(text, is_key);
  const std::size_t column = table.find(kKeys);
  std::vector<std::string> names;
  while (table.next()) {
    if (!table.cell(column).empty()) names.emplace_back(table.cell(column));
  }
  return names;
}

}  // namespace forelink
