#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <memory>

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace forelink {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Calls `visit(code point, its bytes)`. An invalid byte counts as one replacement character.
template <typename Visit>
void for_each_character(std::string_view text, Visit visit) {
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &code);
    const auto taken = length > 0 ? static_cast<std::size_t>(length) : 1;
    visit(length > 0 ? code : 0xFFFD, text.substr(0, taken));
    text.remove_prefix(taken);
  }
}

bool is_word_character(utf8proc_int32_t code) {
  const auto category = utf8proc_category(code);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && (is_space(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(is_space(text.front()) ? 1 : kNoBreakSpace.size());
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_space(text.back()) ? 1 : kNoBreakSpace.size());
  }
  return text;
}

std::string squeeze_spaces(std::string_view text) {
  std::string squeezed(trim(text));
  // Most text needs no change, which a loop without branches finds out quickly.
  std::uint8_t odd = 0;
  for (std::size_t k = 1; k < squeezed.size(); ++k) {
    const auto byte = static_cast<std::uint8_t>(squeezed[k]);
    odd |= static_cast<std::uint8_t>((byte < ' ' ? 1 : 0) |
                                     ((byte == ' ' ? 1 : 0) & (squeezed[k - 1] == ' ' ? 1 : 0)));
  }
  if (odd == 0) return squeezed;
  std::size_t size = 0;
  bool after_space = false;
  for (const char c : squeezed) {
    const bool space = is_space(c);
    if (!space || !after_space) squeezed[size++] = space ? ' ' : c;
    after_space = space;
  }
  squeezed.resize(size);
  return squeezed;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    if (const auto part = trim(take_field(text, separator)); !part.empty()) parts.emplace_back(part);
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != kNotFound && !from.empty(); at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string fold_case(std::string_view text) {
  if (std::ranges::any_of(text, [](char c) { return static_cast<unsigned char>(c) >= 0x80; })) {
    utf8proc_uint8_t* mapped = nullptr;
    // The casts spell utf8proc's option set, which its header declares as a plain enum.
    const auto options = static_cast<utf8proc_option_t>(  // NOLINT(*EnumCastOutOfRange)
        UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    const auto size =
        utf8proc_map(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &mapped, options);
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
    if (size >= 0) return {reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(size)};
  }
  std::string folded(text);
  for (char& c : folded) c = lower_case(c);
  return folded;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  bool inside = false;
  for_each_character(fold_case(text), [&](utf8proc_int32_t code, std::string_view bytes) {
    const bool belongs = code < 0x80 ? is_letter(bytes[0]) || is_digit(bytes[0]) : is_word_character(code);
    if (belongs && !inside) words.emplace_back();
    if (belongs) words.back() += bytes;
    inside = belongs;
  });
  return words;
}

std::string letters_and_digits(std::string_view text) {
  std::string kept(text.size(), '\0');
  std::size_t size = 0;
  for (const char c : text) {
    if (static_cast<unsigned char>(c) >= 0x80) return join(words_of(text), "");
    kept[size] = lower_case(c);
    size += is_letter(c) || is_digit(c) ? 1 : 0;
  }
  kept.resize(size);
  return kept;
}

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; }));
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(text, [&](utf8proc_int32_t code, std::string_view /*bytes*/) {
    width += static_cast<std::size_t>(utf8proc_charwidth(code));
  });
  return width;
}

std::optional<std::int64_t> parse_whole(std::string_view text) {
  if (text.empty() || text.size() > 18 || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  std::int64_t value = 0;
  for (const char c : text) value = (value * 10) + (c - '0');
  return value;
}

std::optional<double> parse_number(std::string_view text) {
  std::string plain(text.starts_with('+') ? text.substr(1) : text);
  std::ranges::replace(plain, ',', '.');
  // Apple's standard library cannot read a double with from_chars, and strtod follows the program's locale.
  static const locale_t kPlainLocale = newlocale(LC_ALL_MASK, "C", locale_t{});
  if (plain.empty() || plain[0] == '+' || plain.find_first_not_of("0123456789.eE+-") != kNotFound)
    return std::nullopt;
  char* end = nullptr;
  const double value = strtod_l(plain.c_str(), &end, kPlainLocale);
  return *end == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string printable(std::string_view text) {
  std::string clean(text);
  std::ranges::replace_if(
      clean, [](char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7F; }, ' ');
  return clean;
}

std::string valid_text(std::string_view text) {
  std::string valid;
  for_each_character(text, [&](utf8proc_int32_t code, std::string_view bytes) {
    valid += code >= 0xFFFD && code <= 0xFFFF ? "\uFFFD" : bytes;
  });
  return valid;
}

std::string guard_formula(std::string text) {
  const auto start = trim(text);
  if (!start.empty() && std::string_view("=+-@").find(start[0]) != std::string_view::npos)
    text.insert(0, "'");
  return text;
}

std::string tsv_cell(std::string_view text) {
  return guard_formula(printable(text));
}

std::string csv_quoted(std::string text) {
  // A semicolon is quoted too, since it is the delimiter that spreadsheets assume in much of the world.
  if (text.find_first_of(",;\"\t\r\n") == kNotFound) return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string url_encoded(std::string_view text, std::string_view also_plain) {
  std::string encoded;
  for (const char c : text) {
    const bool is_plain = is_letter(c) || is_digit(c) || c == '-' || c == '.' || c == '_' || c == '~' ||
                          also_plain.find(c) != std::string_view::npos;
    encoded += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string percent(double share) {
  const double value = 100 * share;
  const int decimals = value > 0 ? std::max(0, 1 - static_cast<int>(std::floor(std::log10(value)))) : 0;
  return fmt::format("{:.{}f}%", value, decimals);
}

std::string percent(std::uint64_t part, std::uint64_t whole) {
  return percent(static_cast<double>(part) / static_cast<double>(whole));
}

}  // namespace forelink
