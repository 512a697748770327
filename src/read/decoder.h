#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace forelink {

/// Turns bytes into valid UTF-8 with "\n" line ends, a piece at a time.
///
/// Nearly all encodings agree on ASCII, so the first piece that holds anything else decides the encoding.
class Decoder {
 public:
  /// Without an encoding, ICU tells it from the bytes. Throws `UsageError` if ICU does not know the name.
  explicit Decoder(const std::string& encoding = "");
  ~Decoder();
  Decoder(Decoder&& other) noexcept;
  Decoder& operator=(Decoder&& other) noexcept;

  /// Appends what `bytes` completes. `last` says that no more will come.
  void decode(std::string_view bytes, bool last, std::string& out);

  /// The name of the encoding. It is empty for UTF-8.
  [[nodiscard]] const std::string& other_encoding() const { return other_encoding_; }
  /// Control characters, NUL among them, that were replaced by spaces.
  [[nodiscard]] std::size_t controls() const { return controls_; }
  /// Byte sequences that the encoding does not have, which were replaced by U+FFFD.
  [[nodiscard]] std::size_t undecodable() const;

 private:
  class Converter;

  void choose(const std::string& encoding);
  void append_lines(std::string_view text, std::string& out);

  /// There is none while the bytes have all been ASCII.
  std::unique_ptr<Converter> converter_;
  std::string other_encoding_;
  std::string unfinished_;
  bool is_first_ = true;
  bool after_return_ = false;
  std::size_t controls_ = 0;
};

/// Decodes a short text that is all there, such as a file's name.
std::string as_utf8(std::string_view bytes);

}  // namespace forelink
