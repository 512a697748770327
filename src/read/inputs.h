#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace forelink {

/// `fetch --expand` writes this file among its papers, so it is not read as papers.
inline constexpr std::string_view kNeighborList = "forelink-neighbors.txt";

struct InputFile {
  std::filesystem::path path;
  /// The size is zero where it is unknown, as for a pipe.
  std::uint64_t bytes = 0;
  /// A file that was found in a folder, and not named by the user, may hold no papers.
  bool in_folder = false;
};

/// The files that the inputs name, in order. A folder gives its files and those of its subfolders, sorted
/// by path so that PubMed's update files follow the ones they amend, and without hidden ones or `except`.
std::vector<InputFile> list_inputs(const std::vector<std::filesystem::path>& inputs,
                                   const std::vector<std::filesystem::path>& except);

}  // namespace forelink
