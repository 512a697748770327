#include "forelink/dates.h"

#include <fmt/format.h>

#include <chrono>

#include "base/text.h"
#include "forelink/error.h"

namespace forelink {
namespace {

std::string year_and_month(Month month) {
  return fmt::format("{}-{:02}", year_of(month), (month % kMonthsPerYear) + 1);
}

}  // namespace

int current_year() {
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  return static_cast<int>(std::chrono::year_month_day(today).year());
}

Month parse_cutoff(std::string_view text) {
  const auto dash = text.find('-');
  const auto year = parse_whole(text.substr(0, dash));
  const auto month = dash == std::string_view::npos ? kMonthsPerYear : parse_whole(text.substr(dash + 1));
  if (!year || !month || *year < 1000 || *year > 9999 || *month < 1 || *month > kMonthsPerYear) {
    throw UsageError(fmt::format("'{}' is not a cut-off. Give a year (2007) or a month (2020-06).", text));
  }
  return month_of(static_cast<int>(*year), static_cast<int>(*month));
}

Span parse_span(std::string_view text) {
  const bool in_months = text.ends_with('m');
  const auto count = parse_whole(in_months || text.ends_with('y') ? text.substr(0, text.size() - 1) : text);
  if (!count || *count < 1 || *count > 999) {
    throw UsageError(
        fmt::format("'{}' is not a horizon. Give years (5) or months (6m), from 1 to 999.", text));
  }
  return {static_cast<int>(*count) * (in_months ? 1 : kMonthsPerYear)};
}

std::string format_day(int day) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

std::string format_cutoff(Month month) {
  return ends_year(month) ? std::to_string(year_of(month)) : year_and_month(month);
}

std::string format_span(Span span) {
  return fmt::format("{}{}", span.units(), span.unit() == 1 ? "m" : "");
}

std::string describe_span(Span span) {
  return counted(span.units(), span.unit() == 1 ? "month" : "year");
}

std::string describe_window(Month cutoff, Span horizon) {
  const Month first = cutoff + 1;
  const Month last = cutoff + horizon.months;
  if (ends_year(cutoff) && ends_year(last)) {
    return horizon.units() == 1 ? format_cutoff(last) : fmt::format("{}-{}", year_of(first), year_of(last));
  }
  return first == last ? year_and_month(last) : year_and_month(first) + " to " + year_and_month(last);
}

}  // namespace forelink
