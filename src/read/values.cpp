#include "read/values.h"

#include <algorithm>
#include <array>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {
namespace {

/// The runs of digits and of letters.
std::vector<std::string_view> date_tokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0; at < text.size();) {
    const auto same_kind = is_digit(text[at]) ? is_digit : is_letter;
    std::size_t end = at;
    while (end < text.size() && same_kind(text[end])) ++end;
    if (end > at) tokens.push_back(text.substr(at, end - at));
    at = std::max(end, at + 1);
  }
  return tokens;
}

int number(std::string_view token) {
  return token.size() <= 4 ? static_cast<int>(parse_whole(token).value_or(0)) : 0;
}

bool is_year(std::string_view token) {
  return number(token) >= 1000;
}

constexpr int kAmbiguous = -1;

/// The month among the tokens around the year at `year`, zero, or `kAmbiguous`.
int month_near(const std::vector<std::string_view>& tokens, std::size_t year) {
  // In a range such as "Dec-Jan" the first month is the one that goes with the first year.
  for (const auto token : tokens) {
    if (is_letter(token[0]) && parse_month(token) != 0) return parse_month(token);
  }
  if (year == 0) return tokens.size() > 1 ? parse_month(tokens[1]) : 0;
  if (year == 1) return parse_month(tokens[0]);
  const int first = number(tokens[year - 2]);
  const int second = number(tokens[year - 1]);
  if (first > kMonthsPerYear || first == second) return parse_month(tokens[year - 1]);
  if (second > kMonthsPerYear) return parse_month(tokens[year - 2]);
  return first > 0 && second > 0 ? kAmbiguous : 0;
}

/// The items of ["a", "b"] or ['a', 'b']; nothing if the text is not such a list.
std::optional<std::vector<std::string>> bracketed_list(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  std::vector<std::string> items;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    const char quote = text[at];
    if (quote == ',' || is_space(quote)) continue;
    if (quote != '"' && quote != '\'') return std::nullopt;
    std::string item;
    for (++at; at < text.size() && text[at] != quote; ++at) {
      if (text[at] == '\\' && at + 1 < text.size() && !is_letter(text[at + 1])) ++at;
      item += text[at];
    }
    if (at == text.size()) return std::nullopt;
    if (!item.empty()) items.push_back(std::move(item));
  }
  return items;
}

}  // namespace

bool is_missing(std::string_view text) {
  static const auto kMarks = data_list("words/missing_values.txt");
  text = trim(text);
  return text.empty() || list_has(kMarks, text);
}

bool is_remark(std::string_view text) {
  return text.starts_with('#') || text.starts_with("//") || text.starts_with("```");
}

std::string_view skip_remarks(std::string_view text) {
  text = trim(text);
  while (is_remark(text)) text = trim(text.substr(std::min(text.find('\n'), text.size())));
  return text;
}

int parse_month(std::string_view text) {
  constexpr std::array<std::string_view, kMonthsPerYear> kNames{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const auto tokens = date_tokens(text);
  if (tokens.empty()) return 0;
  if (is_digit(tokens[0][0])) return number(tokens[0]) <= kMonthsPerYear ? number(tokens[0]) : 0;
  const std::string name = fold_case(tokens[0]);
  const auto* found = std::ranges::find_if(kNames, [&](auto full) { return full.starts_with(name); });
  return name.size() >= 3 && found != kNames.end() ? static_cast<int>(found - kNames.begin()) + 1 : 0;
}

std::optional<Date> parse_date(std::string_view text) {
  text = trim(text);
  if (is_year(text)) return Date{number(text), 0};
  auto tokens = date_tokens(text);
  if (tokens.empty()) return std::nullopt;
  // "2,001": a year in a cell that is formatted as a quantity.
  if (tokens.size() >= 2 && (tokens[0] == "1" || tokens[0] == "2") && tokens[1].size() == 3 &&
      is_digit(tokens[1][0]) && (tokens.size() == 2 || number(tokens[2]) == 0)) {
    return Date{(number(tokens[0]) * 1000) + number(tokens[1]), 0};
  }
  if (const auto packed = tokens[0];
      (packed.size() == 6 || packed.size() == 8) && is_year(packed.substr(0, 4))) {
    const int month = parse_month(packed.substr(4, 2));
    return month != 0 ? std::optional(Date{number(packed.substr(0, 4)), month}) : std::nullopt;
  }
  const auto year = std::ranges::find_if(tokens, is_year);
  if (year == tokens.end()) return std::nullopt;
  // "2001.5" is a fraction of a year or a month, and "2001-02" could be a range, but is read as ISO 8601.
  const bool is_decimal = tokens.size() == 2 && year == tokens.begin() && text.size() > 4 && text[4] == '.';
  const int month = is_decimal ? 0 : month_near(tokens, static_cast<std::size_t>(year - tokens.begin()));
  return Date{number(*year), std::max(month, 0), month == kAmbiguous};
}

std::string clean_id(std::string_view text) {
  text = trim(text);
  if (text.ends_with(".0") && parse_whole(text.substr(0, text.size() - 2))) text.remove_suffix(2);
  return is_missing(text) ? "" : std::string(text);
}

std::string clean_pmid(std::string_view text) {
  const std::string id = clean_id(text);
  std::string_view digits = id;
  if (!parse_whole(digits)) {
    const std::string folded = fold_case(id);
    if (!folded.starts_with("pmid") && folded.find("pubmed") == kNotFound) return "";
    if (digits.ends_with('/')) digits.remove_suffix(1);
    digits.remove_prefix(digits.find_last_not_of("0123456789") + 1);
  }
  return parse_whole(digits) && !digits.starts_with('0') ? std::string(digits) : "";
}

std::string clean_doi(std::string_view text) {
  text = trim(text);
  const auto start = text.find("10.");
  if (start == kNotFound || text.find('/', start) == kNotFound) return "";
  const bool announced = start == 0 || fold_case(text.substr(0, start)).find("doi") != kNotFound;
  return announced ? fold_case(text.substr(start)) : "";
}

std::vector<std::string> split_list(std::string_view text, std::optional<char> separator) {
  text = trim(text);
  if (is_missing(text)) return {};
  if (auto items = bracketed_list(text)) return std::move(*items);
  if (!separator) {
    const bool has_bar = text.find('|') != kNotFound;
    separator = has_bar ? '|' : ';';
    if (!has_bar && text.find(';') == kNotFound) separator = '\n';
  }
  if (*separator == '|' || *separator == '\n' ||
      std::ranges::count(text, '(') != std::ranges::count(text, ')')) {
    return split(text, *separator);
  }
  std::string marked(text);
  int depth = 0;
  for (char& c : marked) {
    depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    if (c == *separator && depth <= 0) c = '\0';
  }
  return split(marked, '\0');
}

void add_heading(std::string_view value, bool is_certain, Paper& paper) {
  static const auto kQualifiers = data_list("mesh/qualifiers.txt");
  const auto unstarred = [](std::string_view text) {
    return std::string(trim(text.starts_with('*') ? text.substr(1) : text));
  };
  const std::string whole = unstarred(value);
  auto parts = split(whole, '/');
  std::vector<std::string> qualifiers;
  while (parts.size() > 1 && list_has(kQualifiers, fold_case(unstarred(parts.back())))) {
    qualifiers.insert(qualifiers.begin(), unstarred(parts.back()));
    parts.pop_back();
  }
  const bool is_heading = !qualifiers.empty() && (is_certain || whole[0] < 'a' || whole[0] > 'z');
  const std::string name = is_heading ? join(parts, "/") : whole;
  if (!name.empty()) paper.terms->push_back({name, ""});
  for (const auto& qualifier : is_heading ? qualifiers : std::vector<std::string>())
    paper.qualified_terms.push_back(join({name, qualifier}, "/"));
}

}  // namespace forelink
