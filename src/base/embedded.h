#pragma once

#include <span>
#include <string_view>

namespace forelink {

/// A file that the build puts into the program, so that an installation is one file.
struct EmbeddedFile {
  /// Its path within its folder.
  std::string_view name;
  std::string_view content;
};

/// The files of data/: word lists and vendors' column names.
std::span<const EmbeddedFile> data_files();
/// The files of examples/genes/.
std::span<const EmbeddedFile> example_files();
/// The files of web/. Only the command links them.
std::span<const EmbeddedFile> page_files();

/// Changes with any source or data file, so that no build reads what another has cached.
std::string_view sources_checksum();

}  // namespace forelink
