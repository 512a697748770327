#pragma once

#include <filesystem>
#include <fstream>

namespace forelink {

/// A file that appears whole or not at all: it is written beside its place and renamed on `commit`.
/// It keeps the rights of a file that it replaces. A device or a pipe, which cannot be replaced, is written
/// directly.
class SafeFile {
 public:
  explicit SafeFile(const std::filesystem::path& path);
  ~SafeFile();
  SafeFile(const SafeFile&) = delete;
  SafeFile& operator=(const SafeFile&) = delete;

  std::ostream& stream() { return stream_; }
  /// Ends the writing, and throws if that failed. Only the renaming is then left to `commit`.
  void finish();
  /// Writes this last text, and puts the file in its place.
  void commit(std::string_view text = "");

 private:
  [[noreturn]] void fail(int error_number) const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::ofstream stream_;
};

}  // namespace forelink
