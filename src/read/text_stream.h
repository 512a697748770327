#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "forelink/error.h"
#include "read/byte_stream.h"
#include "read/decoder.h"

namespace forelink {

/// A file that holds something other than what was asked for. In a folder such a file is skipped.
class WrongFormat : public Error {
 public:
  using Error::Error;
};

inline constexpr std::string_view kTruncated =
    "the file ends in the middle of a record, so it is truncated. Download or export it again.";

/// An input as UTF-8 with "\n" line ends, in bounded memory. A view that it returns lasts until the next
/// call.
class TextStream {
 public:
  /// Throws `WrongFormat` if the file is empty or binary. Without an encoding, it is told from the bytes.
  explicit TextStream(std::unique_ptr<ByteStream> bytes, const std::string& encoding = "");

  /// The unread text: at least `bytes` of it, unless the input ends first.
  std::string_view peek(std::size_t bytes);
  /// Returns more than the `seen` bytes of an unfinished record, unless the input ends. Throws if the
  /// record is over the size limit.
  std::string_view peek_beyond(std::size_t seen);
  void consume(std::size_t bytes);
  /// Returns the next line without its line end, or nothing at the end of the input.
  std::optional<std::string_view> read_line();

  [[nodiscard]] const std::string& name() const { return bytes_->name(); }
  /// The line on which the unread text begins, from 1.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::uint64_t position() const { return bytes_->position(); }
  [[nodiscard]] const Decoder& decoder() const { return decoder_; }

  /// Throws an `Error` that begins with the file and the line.
  [[noreturn]] void fail(std::size_t line, const Message& problem) const;
  [[noreturn]] void fail_oversized(std::size_t line) const;

 private:
  std::string_view read_piece();

  std::unique_ptr<ByteStream> bytes_;
  Decoder decoder_;
  std::string piece_;
  std::string text_;
  std::size_t start_ = 0;
  std::size_t line_ = 1;
  bool ended_ = false;
};

}  // namespace forelink
