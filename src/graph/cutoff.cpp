#include "graph/cutoff.h"

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

namespace forelink {
namespace {

constexpr double kLeastShareOfUsual = 0.1;
constexpr std::size_t kComparedDates = 5;

struct DatedCount {
  Month month = 0;
  double papers = 0;
  /// Whether it holds a whole year's papers.
  bool is_year = false;
};

/// Returns the second largest count of the last few dates, so that neither a burst nor a lean spell sets it.
double usual_count(std::span<const DatedCount> real) {
  std::vector<double> counts;
  for (const DatedCount& each : real.last(std::min(real.size(), kComparedDates)))
    counts.push_back(each.papers);
  std::ranges::sort(counts, std::greater());
  return counts[counts.size() > 1 ? 1 : 0];
}

/// Among months, the papers that have only a year count only where they are most of that year's.
std::vector<DatedCount> counts_by_date(const std::map<Month, std::size_t>& by_month,
                                       const std::map<Month, std::size_t>& by_year) {
  struct Year {
    double with_month = 0;
    double without = 0;
  };
  std::map<int, Year> years;
  double balance = 0;
  for (const auto& [month, papers] : by_month)
    years[year_of(month)].with_month += static_cast<double>(papers);
  for (const auto& [month, papers] : by_year) years[year_of(month)].without += static_cast<double>(papers);
  for (const auto& [year, papers] : years) balance += papers.with_month - papers.without;
  // Databases and data frames write a bare year as its first of January.
  const auto is_january = [](const auto& each) { return each.first == month_of(year_of(each.first), 1); };
  const bool has_months = balance > 0 && (by_month.size() == 1 || !std::ranges::all_of(by_month, is_january));

  std::vector<DatedCount> dates;
  for (const auto& [year, papers] : years) {
    if (!has_months || papers.without > papers.with_month) {
      dates.push_back({month_of(year), papers.with_month + papers.without, true});
      continue;
    }
    for (auto each = by_month.lower_bound(month_of(year, 1)); each != by_month.upper_bound(month_of(year));
         ++each)
      dates.push_back({each->first, static_cast<double>(each->second)});
  }
  return dates;
}

}  // namespace

PaperDates::PaperDates(const Corpus& corpus) {
  for (std::size_t paper = 0; paper < corpus.months.size(); ++paper) {
    if (corpus.mentions.row(paper).size() > 1) add(corpus.months[paper], corpus.has_month[paper]);
  }
}

Month PaperDates::last_real() const {
  std::vector<DatedCount> real;
  double strays = 0;
  for (DatedCount date : counts_by_date(by_month_, by_year_)) {
    if (!real.empty()) {
      // A year is compared with months as if its papers were spread as theirs are.
      const auto is_lately = [&](const DatedCount& each) {
        return each.month > real.back().month - kMonthsPerYear;
      };
      if (date.is_year) date.papers /= static_cast<double>(std::ranges::count_if(real, is_lately));
      const double usual = usual_count(real);
      // Once the strays add up to a usual date, the field has shrunk.
      strays += date.papers;
      if (date.papers < std::max(2.0, kLeastShareOfUsual * usual) && strays < usual) continue;
    }
    real.push_back(date);
    strays = 0;
  }
  return real.empty() ? 0 : real.back().month;
}

}  // namespace forelink
