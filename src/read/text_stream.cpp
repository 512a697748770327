#include "read/text_stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/message.h"
#include "base/text.h"
#include "read/limits.h"
#include "read/unpack.h"

namespace forelink {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{1} << 16U;

struct BinaryFormat {
  std::string_view magic;
  std::string_view verdict;
};

constexpr std::array kBinaryFormats{
    BinaryFormat{"PK\x03\x04", "a zip archive that is packed again. Unpack it once"},
    BinaryFormat{"7z\xBC\xAF", "a 7z archive. Unpack it, and give the folder"},
    BinaryFormat{"Rar!\x1A", "a RAR archive. Unpack it, and give the folder"},
    BinaryFormat{"%PDF-", "a PDF. Give an export of the papers' records instead"},
    BinaryFormat{"SQLite format 3", "a database, perhaps a study. The study comes before the input files"},
    BinaryFormat{"PAR1", "a Parquet file. Save it as CSV or JSON Lines"},
};

}  // namespace

TextStream::TextStream(std::unique_ptr<ByteStream> bytes, const std::string& encoding)
    : bytes_(std::move(bytes)), decoder_(encoding), piece_(kPieceBytes, '\0') {
  const std::string_view first = read_piece();
  for (const auto& format : kBinaryFormats) {
    if (first.starts_with(format.magic)) throw WrongFormat(fmt::format("{} is {}.", name(), format.verdict));
  }
  if (is_compressed(first) || (first.size() > 262 && first.substr(257, 5) == "ustar" && first[100] == '0'))
    throw WrongFormat(fmt::format("{} is an archive that is packed again. Unpack it once.", name()));
  if (decoder_.controls() * 25 > first.size()) {
    throw WrongFormat(fmt::format(
        "{} is a binary file, not text. Give a text export, such as CSV, JSON Lines or XML.", name()));
  }
  if (ended_ && trim(text_).empty()) {
    throw WrongFormat(fmt::format("{} is empty. Export or download it again.", name()));
  }
}

std::string_view TextStream::read_piece() {
  const std::string_view piece(piece_.data(), bytes_->read(piece_));
  ended_ = piece.size() < piece_.size();
  decoder_.decode(piece, ended_, text_);
  return piece;
}

std::string_view TextStream::peek(std::size_t bytes) {
  if (text_.size() - start_ < bytes && !ended_) {
    text_.erase(0, start_);
    start_ = 0;
    while (text_.size() < bytes && !ended_) read_piece();
  }
  return std::string_view(text_).substr(start_);
}

std::string_view TextStream::peek_beyond(std::size_t seen) {
  if (seen > kMaxRecordBytes) fail_oversized(line_);
  return peek(std::min(2 * seen, kMaxRecordBytes) + 1);
}

void TextStream::consume(std::size_t bytes) {
  // A count that fits in a byte lets the compiler compare many bytes at once.
  constexpr std::size_t kBlockBytes = 240;
  const std::string_view text = std::string_view(text_).substr(start_, bytes);
  for (std::size_t at = 0; at < text.size(); at += kBlockBytes) {
    std::uint8_t ends = 0;
    for (const char c : text.substr(at, kBlockBytes))
      ends = static_cast<std::uint8_t>(ends + (c == '\n' ? 1 : 0));
    line_ += ends;
  }
  start_ += bytes;
}

std::optional<std::string_view> TextStream::read_line() {
  for (std::size_t seen = 0;;) {
    const std::string_view text = peek_beyond(seen);
    const std::size_t end = text.find('\n', seen);
    if (end == std::string_view::npos && text.size() > seen) {
      seen = text.size();
      continue;
    }
    if (text.empty()) return std::nullopt;
    start_ += end == std::string_view::npos ? text.size() : end + 1;
    ++line_;
    return text.substr(0, end);
  }
}

void TextStream::fail(std::size_t line, const Message& problem) const {
  throw Error(message("{}, line {}: {}", name(), line, problem));
}

void TextStream::fail_oversized(std::size_t line) const {
  fail(line, fmt::format("this record is over the limit of {} MiB. Remove it, or look for an unclosed quote.",
                         kMaxRecordBytes / kMebibyte));
}

}  // namespace forelink
