#include "graph/timeline.h"

#include <algorithm>
#include <cmath>

#include "graph/graph.h"

namespace forelink {
namespace {

std::vector<Month> linking_months(const Corpus& corpus) {
  std::vector<Month> months;
  for (std::size_t paper = 0; paper < corpus.months.size(); ++paper) {
    if (corpus.mentions.row(paper).size() > 1) months.push_back(corpus.months[paper]);
  }
  return months;
}

}  // namespace

std::optional<Timeline> timeline_of(const Corpus& corpus) {
  const auto months = linking_months(corpus);
  return months.empty() ? std::nullopt : std::optional(Timeline{months.front(), months.back()});
}

bool has_months(const Corpus& corpus) {
  return 2 * corpus.papers_with_month > corpus.months.size();
}

Span default_horizon(const Corpus& corpus, Month until) {
  auto months = linking_months(corpus);
  months.resize(std::max<std::size_t>(1, papers_until(months, until)));
  return default_horizon({months[months.size() / 10], months.back()}, has_months(corpus));
}

Span default_horizon(Timeline latest, bool has_months) {
  const auto fifth = [](int length) { return std::max(1, static_cast<int>(std::lround(length / 5.0))); };
  const int length = latest.last - latest.first + 1;
  if (length < 3 * kMonthsPerYear && has_months) return {fifth(length)};
  return {std::min(5, fifth(year_of(latest.last) - year_of(latest.first) + 1)) * kMonthsPerYear};
}

std::size_t linking_papers(const Corpus& corpus, Month after, Month until) {
  std::size_t count = 0;
  const std::size_t end = papers_until(corpus.months, until);
  for (auto paper = papers_until(corpus.months, after); paper < end; ++paper)
    count += corpus.mentions.row(paper).size() > 1 ? 1 : 0;
  return count;
}

}  // namespace forelink
