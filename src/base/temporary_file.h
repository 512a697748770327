#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace forelink {

/// A file in TMPDIR that has no name there, so that even a killed program does not leave it behind.
class TemporaryFile {
 public:
  TemporaryFile();

  /// Throws an error that names the folder, unless an operation on the file succeeded.
  static void require(bool succeeded);

  void append(std::string_view bytes);
  /// The number of bytes that were appended.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Fills `out` with the bytes from `offset` on, which must be there.
  void read_at(std::uint64_t offset, std::span<char> out) const;
  /// A path by which this process can open the file, for code that takes only paths.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] std::FILE* handle() const { return file_.get(); }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, &std::fclose};
  std::uint64_t size_ = 0;
};

}  // namespace forelink
