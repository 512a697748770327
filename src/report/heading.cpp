#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "forelink/report.h"

namespace forelink {
namespace {

/// Whether the wider literature that the row was looked up in has it already.
bool is_known(const Forecast& forecast, const Hypothesis& row) {
  const std::size_t papers = std::max(row.pubmed_papers.value_or(0), row.background_papers.value_or(0));
  return forecast.model.relation.empty() && papers >= forecast.model.min_papers;
}

Message step_that_checks(const Forecast& forecast) {
  if (!forecast.model.relation.empty())
    return message("[To check them, give a wider study as <background>.|A wider study as the background would check them.]");
  return message("To check them against PubMed, ask again with <check-pubmed>.");
}

}  // namespace

std::string describe_heading(const Forecast& forecast, Wording wording) {
  const auto& rows = forecast.hypotheses;
  const auto count = [&](Check check) { return static_cast<std::size_t>(std::ranges::count(rows, check, &Hypothesis::checked)); };
  const std::size_t unchecked = count(Check::kNone);
  if (rows.empty()) return "";
  if (unchecked == rows.size()) {
    return message("Unchecked: these pairs are new only to this study's {}, and may be known in the wider literature. {}",
                   counted(forecast.model.papers, "paper"), step_that_checks(forecast)).text(wording);
  }
  std::vector<std::string> sources;
  if (count(Check::kPubmed) > 0) sources.emplace_back("PubMed");
  if (count(Check::kBackground) > 0) sources.emplace_back("the background");
  const auto known = static_cast<std::size_t>(std::ranges::count_if(rows, [&](const Hypothesis& row) { return is_known(forecast, row); }));
  const std::string verdict = fmt::format("against {} up to {}: {} known there", join(sources, " and "), format_cutoff(forecast.model.until),
                                          known == 0 ? "none is" : fmt::format("{} {}", grouped(known), known == 1 ? "is" : "are"));
  if (unchecked == 0) return fmt::format("These pairs were checked {}.", verdict);
  return message("Partly unchecked: {} of these {} were checked {}. The others may be known. {}", grouped(rows.size() - unchecked),
                 counted(rows.size(), "pair"), verdict, step_that_checks(forecast)).text(wording);
}

}  // namespace forelink
