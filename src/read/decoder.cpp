#include "read/decoder.h"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <cstdint>
#include <new>
#include <span>
#include <utility>

#include "base/message.h"
#include "base/text.h"

namespace forelink {
namespace {

/// ICU gives this confidence to every encoding that the bytes merely do not rule out.
constexpr int kNoEvidence = 10;
/// ICU gives this to UTF-8 with a few damaged characters, and more to Latin-1 for any English text.
constexpr int kDamagedUtf8 = 25;

std::string detected_encoding(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UCharsetDetector, void (*)(UCharsetDetector*)> detector(ucsdet_open(&status),
                                                                                &ucsdet_close);
  ucsdet_setText(detector.get(), bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.get(), &count, &status);
  std::string best;
  for (const UCharsetMatch* match : std::span(matches, static_cast<std::size_t>(count))) {
    const std::string name = ucsdet_getName(match, &status);
    const int confidence = ucsdet_getConfidence(match, &status);
    if ((best.empty() && confidence > kNoEvidence) || (name == "UTF-8" && confidence >= kDamagedUtf8))
      best = name;
  }
  // Windows-1252 is Latin-1 with quotes and dashes, which may come later in the file.
  return best.empty() || best == "ISO-8859-1" || best == "windows-1252" ? "Windows-1252" : best;
}

std::string_view without_cut_character(std::string_view utf8) {
  auto size = static_cast<std::int32_t>(utf8.size());
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(utf8.data());
  U8_TRUNCATE_IF_INCOMPLETE(bytes, 0, size);  // NOLINT: ICU's macro.
  return utf8.substr(0, static_cast<std::size_t>(size));
}

bool is_ascii(std::string_view bytes) {
  std::uint8_t all = 0;
  for (const char c : bytes) all |= static_cast<std::uint8_t>(c);
  return all < 0x80;
}

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr char kEndOfFileMark = '\x1A';

/// This has no branch, so that the compiler can vectorize a loop over it.
std::uint8_t needs_a_look(char c) {
  const auto byte = static_cast<std::uint8_t>(c);
  return static_cast<std::uint8_t>(((byte < ' ' ? 1 : 0) & (c != '\n' ? 1 : 0) & (c != '\t' ? 1 : 0)) |
                                   (c == kByteOrderMark[0] ? 1 : 0));
}

std::size_t plain_bytes(std::string_view text) {
  constexpr std::size_t kBlockBytes = 32;
  std::size_t at = 0;
  for (; at + kBlockBytes <= text.size(); at += kBlockBytes) {
    std::uint8_t odd = 0;
    for (std::size_t k = 0; k < kBlockBytes; ++k) odd |= needs_a_look(text[at + k]);
    if (odd != 0) break;
  }
  while (at < text.size() && needs_a_look(text[at]) == 0) ++at;
  return at;
}

}  // namespace

class Decoder::Converter {
 public:
  explicit Converter(const std::string& encoding) {
    UErrorCode status = U_ZERO_ERROR;
    handle_.reset(ucnv_open(encoding.c_str(), &status));
    if (!handle_) {
      throw UsageError(message(
          "'{}' is not an encoding. Give <encoding> a name such as UTF-8, Windows-1252, GBK or Shift_JIS.",
          encoding));
    }
    ucnv_setToUCallBack(handle_.get(), replace, this, nullptr, nullptr, &status);
  }

  [[nodiscard]] bool is_utf8() const { return ucnv_getType(handle_.get()) == UCNV_UTF8; }

  std::string to_utf8(std::string_view bytes, bool last) {
    std::u16string units((2 * bytes.size()) + 64, u'\0');
    UChar* end = units.data();
    const char* source = bytes.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(handle_.get(), &end, units.data() + units.size(), &source, source + bytes.size(), nullptr,
                   static_cast<UBool>(last), &status);
    const auto count = static_cast<std::int32_t>(end - units.data());
    std::string text(3 * static_cast<std::size_t>(count), '\0');
    std::int32_t size = 0;
    u_strToUTF8WithSub(text.data(), 3 * count, &size, units.data(), count, kReplacement, nullptr, &status);
    if (U_FAILURE(status) != 0) throw std::bad_alloc();
    text.resize(static_cast<std::size_t>(size));
    return text;
  }

  std::size_t replaced = 0;

 private:
  static constexpr UChar kReplacement = 0xFFFD;

  static void replace(const void* own, UConverterToUnicodeArgs* arguments, const char* /*bytes*/,
                      std::int32_t /*size*/, UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;
    ++static_cast<Converter*>(const_cast<void*>(own))->replaced;
    *status = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(arguments, &kReplacement, 1, 0, status);
  }

  std::unique_ptr<UConverter, void (*)(UConverter*)> handle_{nullptr, &ucnv_close};
};

Decoder::Decoder(const std::string& encoding) {
  if (!encoding.empty()) choose(encoding);
}

Decoder::~Decoder() = default;
Decoder::Decoder(Decoder&& other) noexcept = default;
Decoder& Decoder::operator=(Decoder&& other) noexcept = default;

std::size_t Decoder::undecodable() const {
  return converter_ ? converter_->replaced : 0;
}

void Decoder::choose(const std::string& encoding) {
  converter_ = std::make_unique<Converter>(encoding);
  if (!converter_->is_utf8()) other_encoding_ = encoding;
}

void Decoder::decode(std::string_view bytes, bool last, std::string& out) {
  std::string joined = std::exchange(unfinished_, {});
  if (!joined.empty()) bytes = joined.append(bytes);
  if (other_encoding_.empty()) {
    const std::string_view whole = last ? bytes : without_cut_character(bytes);
    const bool is_valid = simdjson::validate_utf8(whole);
    // English in UTF-16 is ASCII too, with a zero in every second byte.
    const bool is_wide = std::exchange(is_first_, false) && bytes.substr(0, 2).find('\0') != kNotFound;
    if (!converter_ && (!is_valid || is_wide)) choose(detected_encoding(bytes));
    if (!converter_ && !is_ascii(whole)) choose("UTF-8");
    if (other_encoding_.empty()) {
      unfinished_ = bytes.substr(whole.size());
      is_valid ? append_lines(whole, out) : append_lines(converter_->to_utf8(whole, true), out);
      return;
    }
  }
  append_lines(converter_->to_utf8(bytes.empty() ? "" : bytes, last), out);
}

void Decoder::append_lines(std::string_view text, std::string& out) {
  while (!text.empty()) {
    if (std::exchange(after_return_, false) && text[0] == '\n') text.remove_prefix(1);
    const std::size_t plain = plain_bytes(text);
    out.append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.empty()) return;
    // Files that were joined end to end have these two marks in the middle too.
    if (text.starts_with(kByteOrderMark)) {
      text.remove_prefix(kByteOrderMark.size());
      continue;
    }
    if (text[0] == '\r') {
      out += '\n';
      after_return_ = true;
    } else if (text[0] == kByteOrderMark[0]) {
      out += text[0];
    } else if (text[0] != kEndOfFileMark) {
      out += ' ';
      ++controls_;
    }
    text.remove_prefix(1);
  }
}

std::string as_utf8(std::string_view bytes) {
  std::string text;
  Decoder().decode(bytes, true, text);
  return text;
}

}  // namespace forelink
