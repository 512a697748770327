#include "read/values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>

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

/// In a range such as "Dec-Jan" the first month is the one that goes with the first year.
int month_by_name(const std::vector<std::string_view>& tokens) {
  constexpr std::array<std::string_view, kMonthsPerYear> kNames{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  for (const auto token : tokens) {
    if (token.size() < 3 || is_digit(token[0])) continue;
    const std::string name = fold_case(token);
    const auto* found = std::ranges::find_if(kNames, [&](auto full) { return full.starts_with(name); });
    if (found != kNames.end()) return static_cast<int>(found - kNames.begin()) + 1;
  }
  return 0;
}

std::string url_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint8_t byte = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte > ' ' &&
                           byte < 0x7F;
    plain += is_escape ? static_cast<char>(byte) : text[at];
    at += is_escape ? 2 : 0;
  }
  return plain;
}

/// The month among the tokens around the year at `year`, zero, or `kAmbiguous`.
int month_near(const std::vector<std::string_view>& tokens, std::size_t year) {
  if (const int named = month_by_name(tokens); named != 0) return named;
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

std::optional<bool> parse_truth(std::string_view text) {
  static const DataMap kWords = data_map("words/truth_values.tsv");
  if (is_missing(text)) return false;
  if (const auto number = parse_number(text); number == 0 || number == 1) return number == 1;
  const std::string word = fold_case(trim(text));
  if (list_has(kWords.at("true"), word)) return true;
  if (list_has(kWords.at("false"), word)) return false;
  return std::nullopt;
}

std::string with_plain_spaces(std::string_view text) {
  return replace_all(text, "\u00A0", " ");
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
  const auto tokens = date_tokens(text);
  if (const int named = month_by_name(tokens); named != 0 || tokens.empty()) return named;
  return number(tokens[0]) <= kMonthsPerYear ? number(tokens[0]) : 0;
}

int month_without_year(std::string_view text) {
  const auto tokens = date_tokens(text);
  return tokens.size() == 1 ? parse_month(text) : month_by_name(tokens);
}

std::optional<Date> parse_time(std::string_view text) {
  const auto digits = text.substr(0, text.find('.'));
  const auto count = parse_whole(digits);
  if (!count || digits.size() < 9 || digits.size() > 13) return parse_date(text);
  const std::chrono::sys_seconds moment(std::chrono::seconds(digits.size() > 10 ? *count / 1000 : *count));
  const std::chrono::year_month_day day(std::chrono::floor<std::chrono::days>(moment));
  return Date{static_cast<int>(day.year()), static_cast<int>(static_cast<unsigned>(day.month()))};
}

std::optional<Date> parse_day_number(std::string_view text) {
  text = trim(text);
  const auto days = parse_whole(text.substr(0, text.find_first_of(".,")));
  if (!days || *days < 10'000 || *days > 60'000 || !parse_number(text)) return std::nullopt;
  const std::chrono::sys_days start = std::chrono::year(1899) / 12 / 30;
  const std::chrono::year_month_day day(start + std::chrono::days(static_cast<int>(*days)));
  return Date{static_cast<int>(day.year()), static_cast<int>(static_cast<unsigned>(day.month()))};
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

std::string announced_pmid(std::string_view text) {
  text = trim(text);
  if (text.empty() || !is_letter(text[0])) return "";
  const std::string folded = fold_case(text);
  auto label = kNotFound;
  if (folded.starts_with("pmid") || folded.starts_with("pubmed")) {
    label = 0;
  } else if (folded.find(' ') == kNotFound) {
    label = std::min(folded.find("/pubmed"), folded.find("=pubmed"));
  }
  if (label == kNotFound) return "";
  const auto begin = std::min(folded.find_first_of("123456789", label), folded.size());
  const auto end = std::min(folded.find_first_not_of("0123456789", begin), folded.size());
  // "PubMed Central: PMC123" and a search's address hold other numbers.
  const auto before = letters_and_digits(std::string_view(folded).substr(0, begin));
  const bool follows_label =
      std::ranges::any_of(std::array{"pmid", "pubmed", "pubmedid", "nihgov", "listuids"},
                          [&](const char* each) { return before.ends_with(each); });
  return follows_label && end - begin < 10 ? folded.substr(begin, end - begin) : "";
}

std::string clean_pmid(std::string_view text) {
  const std::string id = clean_id(text);
  return parse_whole(id) && !id.starts_with('0') ? id : announced_pmid(id);
}

std::string clean_doi(std::string_view text) {
  text = trim(text);
  const auto start = text.find("10.");
  if (start == kNotFound || (start > 0 && fold_case(text.substr(0, start)).find("doi") == kNotFound))
    return "";
  const bool is_address = text.substr(0, start).find('/') != kNotFound;
  text.remove_prefix(start);
  std::string doi = fold_case(is_address ? url_decoded(text.substr(0, text.find('?'))) : text);
  doi.resize(static_cast<std::size_t>(std::ranges::find_if(doi, is_space) - doi.begin()));
  doi.resize(doi.find_last_not_of(".,;") + 1);
  return doi.find('/') != kNotFound && !doi.ends_with('/') ? doi : "";
}

std::string announced_doi(std::string_view text) {
  text = trim(text);
  const auto start = text.substr(0, 80).find("10.");
  if (start == kNotFound) return "";
  const std::string label = letters_and_digits(text.substr(0, start));
  const bool is_alone = start == 0 && (text.find(' ') == kNotFound || text.ends_with(" [doi]"));
  return is_alone || label == "doi" || label.ends_with("doiorg") ? clean_doi(text) : "";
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
  if (*separator == '|' || *separator == '\n' || (text.find('(') == kNotFound && text.find('[') == kNotFound))
    return split(text, *separator);
  std::string marked(text);
  int depth = 0;
  for (char& c : marked) {
    depth += (c == '(' || c == '[' ? 1 : 0) - (c == ')' || c == ']' ? 1 : 0);
    if (c == *separator && depth <= 0) c = '\0';
  }
  return depth == 0 ? split(marked, '\0') : split(text, *separator);
}

}  // namespace forelink
