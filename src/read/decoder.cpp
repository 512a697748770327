#include "read/decoder.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace forelink {
namespace {

constexpr std::int32_t kByteOrderMark = 0xFEFF;
constexpr std::int32_t kReplacement = 0xFFFD;
constexpr std::int32_t kEndOfFileMark = 0x1A;

/// Windows-1252 from 0x80 to 0x9F. Above that it agrees with Unicode.
constexpr std::array<std::int32_t, 32> kWindows1252{
    0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};

bool passes_unchanged(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return (byte >= 0x20 && byte < 0x80) || c == '\n' || c == '\t';
}

constexpr std::size_t kBlockBytes = 32;

/// This has no branch, so that the compiler can vectorize it.
bool block_passes_unchanged(const char* block) {
  std::uint8_t odd = 0;
  for (std::size_t k = 0; k < kBlockBytes; ++k) {
    const auto byte = static_cast<std::int8_t>(block[k]);
    odd |= static_cast<std::uint8_t>((byte < 0x20 ? 1 : 0) & (byte != '\n' ? 1 : 0) & (byte != '\t' ? 1 : 0));
  }
  return odd == 0;
}

}  // namespace

Decoder::Encoding Decoder::detect(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return Encoding::kUtf16Little;
  if (bytes.starts_with("\xFE\xFF")) return Encoding::kUtf16Big;
  // Without a mark, UTF-16 shows as a zero in every second byte.
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 256);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t k = 0; k < 2 * units; ++k) zeros[k % 2] += bytes[k] == 0 ? 1 : 0;
  if (2 * zeros[1] > units && zeros[0] == 0) return Encoding::kUtf16Little;
  if (2 * zeros[0] > units && zeros[1] == 0) return Encoding::kUtf16Big;
  return Encoding::kUtf8;
}

void Decoder::decode(std::string_view bytes, bool last, std::string& out) {
  if (encoding_ == Encoding::kUnknown) encoding_ = detect(bytes);
  if (!unfinished_.empty()) bytes = unfinished_.append(bytes);
  const auto used =
      encoding_ == Encoding::kUtf8 ? decode_utf8(bytes, last, out) : decode_utf16(bytes, last, out);
  unfinished_ = std::string(bytes.substr(used));
}

std::size_t Decoder::decode_utf8(std::string_view bytes, bool last, std::string& out) {
  std::size_t at = 0;
  while (at < bytes.size()) {
    if (!after_return_) {
      const std::size_t start = at;
      while (at + kBlockBytes <= bytes.size() && block_passes_unchanged(&bytes[at])) at += kBlockBytes;
      while (at < bytes.size() && passes_unchanged(bytes[at])) ++at;
      out.append(bytes.substr(start, at - start));
      if (at == bytes.size()) break;
    }
    const std::size_t left = bytes.size() - at;
    const auto* first = reinterpret_cast<const utf8proc_uint8_t*>(&bytes[at]);
    std::int32_t code = 0;
    const auto length = utf8proc_iterate(first, static_cast<utf8proc_ssize_t>(left), &code);
    if (length < 0 && left < 4 && !last) break;
    if (length < 0) {
      code = *first < 0xA0 ? kWindows1252[*first - 0x80U] : *first;
      ++legacy_bytes_;
    }
    append(code, out);
    at += length < 0 ? 1 : static_cast<std::size_t>(length);
  }
  return at;
}

std::size_t Decoder::decode_utf16(std::string_view bytes, bool last, std::string& out) {
  const std::size_t high = encoding_ == Encoding::kUtf16Big ? 0 : 1;
  const auto unit = [&](std::size_t at) {
    return (static_cast<unsigned char>(bytes[at + high]) * 256) +
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  const auto in_range = [](std::int32_t code, std::int32_t first) {
    return code >= first && code < first + 0x400;
  };
  std::size_t at = 0;
  for (; at + 2 <= bytes.size(); at += 2) {
    std::int32_t code = unit(at);
    const bool has_next = at + 4 <= bytes.size();
    if (in_range(code, 0xD800) && !has_next && !last) break;
    if (in_range(code, 0xD800) && has_next && in_range(unit(at + 2), 0xDC00)) {
      at += 2;
      code = 0x10000 + ((code - 0xD800) * 0x400) + (unit(at) - 0xDC00);
    }
    append(utf8proc_codepoint_valid(code) ? code : kReplacement, out);
  }
  return at;
}

void Decoder::append(std::int32_t code, std::string& out) {
  const bool second_half_of_line_end = after_return_ && code == '\n';
  after_return_ = code == '\r';
  // Files that were joined end to end have these marks in the middle too.
  if (second_half_of_line_end || code == kByteOrderMark || code == kEndOfFileMark) return;
  if (code == '\r') code = '\n';
  if (code < 0x20 && code != '\n' && code != '\t') {
    code = ' ';
    ++controls_;
  }
  std::array<utf8proc_uint8_t, 4> encoded{};
  const auto length = utf8proc_encode_char(code, encoded.data());
  out.append(encoded.begin(), encoded.begin() + length);
}

}  // namespace forelink
