#include "base/data_file.h"

#include <iterator>
#include <ranges>
#include <stdexcept>

#include "base/embedded.h"
#include "base/text.h"

namespace forelink {

std::vector<std::string> data_list(std::string_view file) {
  const auto files = data_files();
  const auto found = std::ranges::find(files, file, &EmbeddedFile::name);
  if (found == files.end()) throw std::logic_error("the build lacks data/" + std::string(file));
  auto lines = split(found->content, '\n');
  // "#N/A" is an entry.
  std::erase_if(lines, [](const std::string& line) { return line == "#" || line.starts_with("# "); });
  return lines;
}

std::vector<std::vector<std::string>> data_rows(std::string_view file) {
  const auto lines = data_list(file);
  std::vector<std::vector<std::string>> rows(lines.size() - 1);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    for (const auto cell : std::views::split(lines[k + 1], '\t'))
      rows[k].emplace_back(cell.begin(), cell.end());
  }
  return rows;
}

DataMap data_map(std::string_view file) {
  DataMap map;
  for (const auto& row : data_rows(file))
    std::ranges::move(split(row.at(1), '|'), std::back_inserter(map[row[0]]));
  return map;
}

}  // namespace forelink
