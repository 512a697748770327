#include "read/inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "forelink/error.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

std::uint64_t size_of(const fs::path& path) {
  std::error_code error;
  const auto bytes = fs::file_size(path, error);
  return error ? 0 : bytes;
}

std::vector<fs::path> files_in(const fs::path& folder, const std::vector<fs::path>& except) {
  std::vector<fs::path> files;
  try {
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator();
         ++entry) {
      const auto is_same = [&](const fs::path& other) {
        std::error_code ignored;
        return fs::equivalent(entry->path(), other, ignored);
      };
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file() && entry->path().filename() != kNeighborList &&
                 std::ranges::none_of(except, is_same)) {
        files.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(
        fmt::format("cannot list the folder {}: {}. Check its permissions and those of its subfolders.",
                    folder.string(), error.code().message()));
  }
  if (files.empty()) {
    throw Error(fmt::format("the folder {} holds no files. Name a file of papers, or a folder of them.",
                            folder.string()));
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::vector<InputFile> list_inputs(const std::vector<fs::path>& inputs, const std::vector<fs::path>& except) {
  std::vector<InputFile> files;
  for (const auto& input : inputs) {
    std::error_code ignored;
    const auto status = fs::status(input, ignored);
    if (input != "-" && status.type() == fs::file_type::not_found) {
      throw Error(fmt::format("{} does not exist. Check the path.", input.string()));
    }
    if (input == "-" || !fs::is_directory(status)) {
      files.push_back({input, size_of(input), false});
      continue;
    }
    for (const auto& path : files_in(input, except)) files.push_back({path, size_of(path), true});
  }
  return files;
}

}  // namespace forelink
