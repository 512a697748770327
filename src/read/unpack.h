#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "read/byte_stream.h"

struct archive;  // NOLINT(readability-identifier-naming): libarchive's name.

namespace forelink {

/// Whether the bytes begin as gzip, bzip2, xz or zstd do.
bool is_compressed(std::string_view head);
/// Returns what `packed`, which begins with `head`, unpacks to. It throws where that is truncated or damaged.
ByteStream::Source decompressed(const std::string& name, std::string_view head, ByteStream::Source packed);

/// Reads the files of a tar archive in their stored order, or the one file of bzip2, xz or zstd.
class ArchiveReader {
 public:
  enum class Kind : std::uint8_t { kTar, kCompressed };

  ArchiveReader(std::string name, Kind kind, ByteStream::Source source);
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;

  /// Moves to the next regular file, and returns its name.
  std::optional<std::string> next_file();
  /// Returns zero at the end of that file.
  std::size_t read(std::span<char> out);

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  ByteStream::Source source_;
  std::vector<char> buffer_;
  /// libarchive is C, so an exception must not pass through it.
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace forelink
