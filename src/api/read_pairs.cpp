#include <fmt/format.h>

#include <algorithm>

#include "forelink/forecast.h"
#include "read/documents.h"
#include "read/table.h"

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

}  // namespace forelink
