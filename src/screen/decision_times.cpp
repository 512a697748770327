#include "screen/decision_times.h"

#include <algorithm>
#include <ctime>
#include <numeric>
#include <tuple>

#include "base/text.h"

namespace forelink {
namespace {

constexpr double kSecondsPerDay = 86'400;

using Times = std::vector<std::optional<double>>;

std::optional<double> time_of_number(double number) {
  constexpr double kSpreadsheetDayOf1970 = 25'569;
  if (number > 30'000 && number < 80'000) return (number - kSpreadsheetDayOf1970) * kSecondsPerDay;
  // A smaller number is more likely how long the decision took.
  if (number < 1e9) return std::nullopt;
  return number < 1e11 ? number : number / 1000;
}

/// Reads from the front of the text by the first format that fits. A failed one may have filled some parts.
bool take_time_part(const char*& text, std::initializer_list<const char*> formats, std::tm& parts) {
  for (const char* format : formats) {
    std::tm read = parts;
    const char* rest = strptime(text, format, &read);
    // "%Y" also takes a day, and "%y" half a year.
    if (rest == nullptr || is_digit(*rest) || read.tm_year < 70) continue;
    std::tie(text, parts) = std::tie(rest, read);
    return true;
  }
  return false;
}

std::optional<double> time_of_cell(std::string cell, bool is_day_first) {
  if (const auto number = parse_number(cell)) return time_of_number(*number);
  // The date's separators become dashes.
  const auto date_end = static_cast<std::ptrdiff_t>(std::min(cell.find_first_of(" T,"), cell.size()));
  std::replace_if(cell.begin(), cell.begin() + date_end, [](char c) { return c == '/' || c == '.'; }, '-');
  const char* text = cell.c_str();
  std::tm parts{};
  if (!take_time_part(
          text,
          {"%Y-%m-%d", is_day_first ? "%d-%m-%Y" : "%m-%d-%Y", is_day_first ? "%d-%m-%y" : "%m-%d-%y",
           "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%b %d, %Y"},
          parts))
    return std::nullopt;
  text += *text == 'T' || *text == ',' ? 1 : 0;
  take_time_part(text, {" %I:%M:%S %p", " %I:%M %p", " %H:%M:%S", " %H:%M"}, parts);
  const std::string_view rest = text;
  const std::string_view fraction = rest.substr(0, rest.find_first_not_of(".,0123456789"));
  text += fraction.size();
  std::tm zone = parts;
  take_time_part(text, {" %z", " UTC", " GMT"}, zone);
  if (*text != '\0') return std::nullopt;
  return static_cast<double>(timegm(&parts) - zone.tm_gmtoff) + parse_number(fraction).value_or(0);
}

std::vector<std::size_t> order_by(const Times& times) {
  std::vector<std::size_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return times[k]; });
  return order;
}

}  // namespace

Times parse_decision_times(std::span<const std::string> cells) {
  Times day_first;
  Times month_first;
  for (const std::string& cell : cells) {
    day_first.push_back(time_of_cell(cell, true));
    month_first.push_back(time_of_cell(cell, false));
  }
  const auto unread = [](const Times& times) { return std::ranges::count(times, std::optional<double>()); };
  if (unread(day_first) != unread(month_first))
    return unread(day_first) < unread(month_first) ? day_first : month_first;
  if (order_by(day_first) == order_by(month_first)) return day_first;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    if (day_first[k] != month_first[k]) day_first[k].reset();
  }
  return day_first;
}

}  // namespace forelink
