#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace forelink {

// These read the files of data/, which data/README.md describes. Each call parses its file, so keep the
// result in a static variable inside the function that uses it.

/// Returns the lines of a file such as "words/idioms.txt", without comments and empty lines.
std::vector<std::string> data_list(std::string_view file);
/// Returns the cells of each row of a table, without the header.
std::vector<std::vector<std::string>> data_rows(std::string_view file);

using DataMap = std::map<std::string, std::vector<std::string>>;
/// Reads a table whose rows are a key and values joined by "|". Rows with the same key are joined in order.
DataMap data_map(std::string_view file);

inline bool list_has(const std::vector<std::string>& list, std::string_view entry) {
  return std::ranges::find(list, entry) != list.end();
}

}  // namespace forelink
