#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace forelink {

/// Turns bytes into valid UTF-8 with "\n" line ends, a piece at a time.
///
/// The first piece decides between UTF-16 and UTF-8. In UTF-8, a byte that belongs to no valid sequence
/// is read as Windows-1252, which also reads files that mix the two.
class Decoder {
 public:
  /// Appends what `bytes` completes. `last` says that no more will come.
  void decode(std::string_view bytes, bool last, std::string& out);

  /// Control characters, NUL among them, that were replaced by spaces.
  [[nodiscard]] std::size_t controls() const { return controls_; }
  /// Bytes that were read as Windows-1252.
  [[nodiscard]] std::size_t legacy_bytes() const { return legacy_bytes_; }

 private:
  enum class Encoding : std::uint8_t { kUnknown, kUtf8, kUtf16Little, kUtf16Big };

  static Encoding detect(std::string_view bytes);
  /// These two return how many bytes they used.
  std::size_t decode_utf8(std::string_view bytes, bool last, std::string& out);
  std::size_t decode_utf16(std::string_view bytes, bool last, std::string& out);
  void append(std::int32_t code, std::string& out);

  Encoding encoding_ = Encoding::kUnknown;
  std::string unfinished_;
  bool after_return_ = false;
  std::size_t controls_ = 0;
  std::size_t legacy_bytes_ = 0;
};

}  // namespace forelink
