#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace forelink {

inline constexpr auto kNotFound = std::string_view::npos;

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool is_capital(char c) {
  return c >= 'A' && c <= 'Z';
}

constexpr char lower_case(char c) {
  return is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool is_space(char c) {
  return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

/// Without the spaces at either end, no-break spaces included.
std::string_view trim(std::string_view text);
/// With each run of white space as one space, and none at either end.
std::string squeeze_spaces(std::string_view text);
/// Returns the text before the next separator, and removes it and the separator.
constexpr std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(field.size() + (field.size() < text.size() ? 1 : 0));
  return field;
}
/// The trimmed parts between separators; empty ones are dropped.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// Returns the text with `to` in place of each `from`. An empty `from` matches nothing.
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The form in which two spellings are compared: Unicode NFKC without case.
std::string fold_case(std::string_view text);
/// The runs of letters and digits, case folded.
std::vector<std::string> words_of(std::string_view text);
/// The same run together.
std::string letters_and_digits(std::string_view text);
/// Code points.
std::size_t count_characters(std::string_view text);
/// The columns that the text takes on a terminal.
std::size_t display_width(std::string_view text);

/// A number of digits alone, of at most 18 of them.
std::optional<std::int64_t> parse_whole(std::string_view text);
/// A finite number, as programs and spreadsheets write it: "0.5", "0,5" or "5E-1".
std::optional<double> parse_number(std::string_view text);

/// Control characters, which could move a terminal's cursor or end a row, become spaces.
std::string printable(std::string_view text);

/// Bytes that are no UTF-8, and the two code points that XML forbids beside the controls, become U+FFFD.
std::string valid_text(std::string_view text);

/// With a "'" before text that a spreadsheet would run as a formula.
std::string guard_formula(std::string text);

/// TSV is never quoted, so this is `printable` and guarded.
std::string tsv_cell(std::string_view text);
/// Puts a cell of CSV in quotes if it needs them.
std::string csv_quoted(std::string text);

/// With all but letters, digits, "-._~" and `also_plain` as "%XX".
std::string url_encoded(std::string_view text, std::string_view also_plain = "");

/// "12,345".
std::string grouped(std::uint64_t number);
/// "1 paper" or "12,345 papers".
std::string counted(std::uint64_t number, std::string_view noun);
/// "31%" or "0.077%": two significant digits or a whole number.
std::string percent(double share);
std::string percent(std::uint64_t part, std::uint64_t whole);

}  // namespace forelink
