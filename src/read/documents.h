#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "read/text_stream.h"

namespace forelink {

/// One text: a whole file, a member of an archive, or a sheet of a workbook.
struct Document {
  /// May be called once.
  std::function<std::unique_ptr<ByteStream>()> open;
  /// The size for progress reports, in the units of `TextStream::position`, or zero if it is unknown.
  std::uint64_t bytes = 0;
  /// A sheet is always UTF-8, whatever encoding the user names for text files.
  bool is_sheet = false;
};

/// What a file or standard input ("-") holds: at least one document. Members come in order of name.
std::vector<Document> documents_in(const std::filesystem::path& path);
std::vector<Document> documents_in(std::unique_ptr<ByteStream> bytes, std::uint64_t size = 0);

/// Opens an input that must be one table, and throws if it holds several documents.
TextStream open_text(const std::filesystem::path& path);

}  // namespace forelink
