#include "terms/stop_list.h"

#include <algorithm>

#include "base/text.h"
#include "read/documents.h"

namespace forelink {

std::vector<std::string> read_lines(TextStream& text) {
  std::vector<std::string> lines;
  while (const auto line = text.read_line()) {
    auto name = trim(*line);
    // As a spreadsheet saves a name with a comma.
    if (name.size() > 2 && name.starts_with('"') && name.ends_with('"'))
      name = name.substr(1, name.size() - 2);
    if (!name.empty() && !name.starts_with('#')) lines.emplace_back(name);
  }
  return lines;
}

std::vector<std::string> read_stop_lists(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::string> lines;
  for (const auto& path : paths) {
    TextStream text = open_text(path);
    std::ranges::move(read_lines(text), std::back_inserter(lines));
  }
  return lines;
}

StopList::StopList(std::span<const std::string> lines) {
  for (const auto& line : lines) lines_.insert(fold_case(line));
}

bool StopList::names(const Term& term) const {
  return !lines_.empty() && (lines_.contains(fold_case(term.name)) || lines_.contains(fold_case(term.id)));
}

}  // namespace forelink
