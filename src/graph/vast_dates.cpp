#include "graph/vast_dates.h"

#include "graph/cutoff.h"
#include "graph/timeline.h"
#include "study/index/literature.h"
#include "study/study_cache.h"

namespace forelink {
namespace {

std::size_t sum_until(const std::map<Month, std::size_t>& counts, Month until) {
  std::size_t sum = 0;
  for (const auto& [month, count] : counts) sum += month <= until ? count : 0;
  return sum;
}

}  // namespace

VastDates::VastDates(const Context& context, const Store& store) {
  const auto count = [&] {
    const auto segments = load_segments(context, store, store.last_month());
    papers = count_by_month(segments);
    linking = count_by_month(segments, IndexSegment::kLinks, 0);
    linking_with_month = count_by_month(segments, IndexSegment::kLinks | IndexSegment::kHasMonth, 0);
  };
  cache_of(Store(store, std::nullopt)).keep("dates", count, papers, linking, linking_with_month);
}

Month VastDates::last_real() const {
  PaperDates dates;
  for (const auto& [month, count] : linking) {
    const std::size_t exact = linking_with_month.contains(month) ? linking_with_month.at(month) : 0;
    if (exact > 0) dates.add(month, true, exact);
    if (exact < count) dates.add(month, false, count - exact);
  }
  return dates.last_real();
}

Span VastDates::horizon(Month until) const {
  const std::size_t all = sum_until(linking, until);
  Timeline latest;
  std::size_t before = 0;
  for (auto each = linking.begin(); each != linking.upper_bound(until); before += (each++)->second) {
    if (before <= all / 10) latest.first = each->first;
    latest.last = each->first;
  }
  return default_horizon(latest, 2 * sum_until(linking_with_month, until) > all);
}

std::size_t VastDates::papers_until(Month until) const {
  return sum_until(papers, until);
}

}  // namespace forelink
