#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace forelink {

/// Throws if an input has unpacked to more than the limit allows.
void check_unpacking(const std::string& name, double unpacked, std::uint64_t packed);

/// The bytes of a file, of standard input ("-") or of any other source, unpacked if they are gzip, bzip2, xz
/// or zstd.
class ByteStream {
 public:
  /// Writes some bytes and returns their number, which is zero only at the end.
  using Source = std::function<std::size_t(std::span<char> out)>;

  explicit ByteStream(const std::filesystem::path& path);
  /// `packed_bytes` is the source's size in an archive.
  ByteStream(std::string name, Source source, std::uint64_t packed_bytes = UINT64_MAX);
  /// Text that is in memory, and stays there while the stream lasts. The stream keeps any `owner` alive.
  static std::unique_ptr<ByteStream> of(std::string name, std::string_view bytes,
                                        std::shared_ptr<void> owner = {});
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  /// Fills `out`, and returns less than its size only at the end.
  std::size_t read(std::span<char> out);
  /// Passes on all the unread bytes, a piece at a time.
  void drain(const std::function<void(std::string_view piece)>& take);

  /// The first 512 unpacked bytes, by which a file's kind is told.
  [[nodiscard]] std::string_view head() const { return head_; }
  [[nodiscard]] bool was_compressed() const { return was_compressed_; }
  /// What messages call this input.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Bytes taken from the file so far, before unpacking. Any thread may ask.
  [[nodiscard]] std::uint64_t position() const { return position_; }
  /// Returns an upper bound on the disk space of the bytes that have been taken.
  [[nodiscard]] std::uint64_t stored_bytes() const { return std::min(position(), packed_bytes_); }

 private:
  void read_head();

  std::string name_;
  std::uint64_t packed_bytes_;
  std::atomic<std::uint64_t> position_ = 0;
  std::uint64_t unpacked_ = 0;
  bool was_compressed_ = false;
  std::string head_;
  Source source_;
};

}  // namespace forelink
