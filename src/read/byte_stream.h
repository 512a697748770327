#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace forelink {

/// The bytes of a file or of standard input ("-"), unpacked if they are gzip.
class ByteStream {
 public:
  explicit ByteStream(const std::filesystem::path& path);
  ~ByteStream();
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  /// Fills `out`, and returns less than its size only at the end.
  std::size_t read(std::span<char> out);

  /// What messages call this input.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Bytes taken from the file so far, before unpacking. Any thread may ask.
  [[nodiscard]] std::uint64_t position() const { return position_; }

 private:
  bool refill();
  std::size_t inflate_into(std::span<char> out);

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::vector<char> buffer_;
  std::span<char> waiting_;
  std::unique_ptr<z_stream_s> gzip_;
  bool inside_member_ = false;
  std::atomic<std::uint64_t> position_ = 0;
  std::uint64_t unpacked_ = 0;
};

}  // namespace forelink
