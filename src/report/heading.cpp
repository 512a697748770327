#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "forelink/report.h"

namespace forelink {
namespace {

std::size_t rows_checked_in(const Forecast& forecast, Check check) {
  return static_cast<std::size_t>(std::ranges::count(forecast.hypotheses, check, &Hypothesis::checked));
}

/// Counts the rows that the wider literature links already.
std::size_t known_rows(const Forecast& forecast) {
  return static_cast<std::size_t>(std::ranges::count_if(forecast.hypotheses, [&](const Hypothesis& row) {
    return std::max(row.pubmed_papers.value_or(0), row.background_papers.value_or(0)) >=
           forecast.model.min_papers;
  }));
}

}  // namespace

std::string describe_check(const Forecast& forecast) {
  const std::size_t rows = forecast.hypotheses.size();
  const std::size_t unchecked = rows_checked_in(forecast, Check::kNone);
  if (rows == 0) return "";
  if (unchecked == rows) {
    return fmt::format(
        "Unchecked: these pairs are new only to this study's {}, and may be known in the wider literature.",
        counted(forecast.model.papers, "paper"));
  }
  std::vector<std::string> sources;
  if (rows_checked_in(forecast, Check::kPubmed) > 0) sources.emplace_back("PubMed");
  if (rows_checked_in(forecast, Check::kBackground) > 0) sources.emplace_back("the background");
  const std::size_t known = known_rows(forecast);
  const std::string verdict = fmt::format(
      "against {} up to {}, where {} linked", join(sources, " and "), format_cutoff(forecast.model.until),
      known == 0 ? "none is" : fmt::format("{} {}", grouped(known), known == 1 ? "is" : "are"));
  if (unchecked == 0) return fmt::format("These pairs were checked {}.", verdict);
  return fmt::format("Partly unchecked: {} of these {} were checked {}. The others may be known.",
                     grouped(rows - unchecked), counted(rows, "pair"), verdict);
}

std::string describe_heading(const Forecast& forecast, Wording wording) {
  if (rows_checked_in(forecast, Check::kNone) == 0) return describe_check(forecast);
  // PubMed cannot tell whether a paper states a relation.
  const Message step = forecast.model.relation.empty()
                           ? message("To check them against PubMed, ask again with <check-pubmed>.")
                           : message("To check them, give a wider study as <background>.");
  return describe_check(forecast) + " " + step.text(wording);
}

}  // namespace forelink
