#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace forelink {

/// Months since January of year 0. A paper known only by its year counts as December's, so that no
/// cut-off sees it early.
using Month = std::int32_t;

inline constexpr int kMonthsPerYear = 12;

constexpr Month month_of(int year, int month = kMonthsPerYear) {
  return (year * kMonthsPerYear) + month - 1;
}
constexpr int year_of(Month month) {
  return month / kMonthsPerYear;
}
constexpr bool ends_year(Month month) {
  return month % kMonthsPerYear == kMonthsPerYear - 1;
}

struct Span {
  int months = 0;

  /// The step in which ages are counted: a year for a span of whole years, otherwise a month.
  [[nodiscard]] constexpr int unit() const { return months % kMonthsPerYear == 0 ? kMonthsPerYear : 1; }
  [[nodiscard]] constexpr int units() const { return months / unit(); }
  friend constexpr bool operator==(Span, Span) = default;
};

int current_year();

/// Reads "2007" (its last month) or "2020-06". Throws `UsageError`.
Month parse_cutoff(std::string_view text);
/// Reads "5", "5y" or "6m". Throws `UsageError`.
Span parse_span(std::string_view text);

/// "2007" or "2020-06": what `parse_cutoff` reads.
std::string format_cutoff(Month month);
/// "2027-01-04" for a day that is counted from 1970.
std::string format_day(int day);
/// "5" or "6m": what `parse_span` reads.
std::string format_span(Span span);
/// "5 years" or "1 month".
std::string describe_span(Span span);
/// The window after a cut-off: "2008-2012", "2008" or "2020-07 to 2020-12".
std::string describe_window(Month cutoff, Span horizon);

}  // namespace forelink
