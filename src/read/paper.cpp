#include "read/paper.h"

#include <array>

#include "read/retractions.h"
#include "read/values.h"

namespace forelink {

// Where this is inlined, g++ 12 wrongly warns that the list is used before it is made.
[[gnu::noinline]] Paper paper_with_term_list() {
  Paper paper;
  paper.terms.emplace();
  return paper;
}

void take_pmid(std::string_view cell, Paper& paper) {
  paper.pmid = clean_pmid(cell);
  if (paper.pmid.empty() && !is_missing(cell) && cell != "0")
    paper.doubts.emplace_back("a PMID that is no whole number, and is ignored", cell);
}

LeftOut left_out(const Paper& paper) {
  // Journals date issues a year or two ahead. Anything later is a placeholder, such as 2099.
  static const int kLatestYear = current_year() + 2;
  if (const LeftOut retraction = retraction_in(paper.title, paper.publication_types);
      retraction != LeftOut::kNo)
    return retraction;
  if (!paper.date) return paper.unreadable_date.empty() ? LeftOut::kNoDate : LeftOut::kUnreadableDate;
  return paper.date->year > kLatestYear ? LeftOut::kFutureDate : LeftOut::kNo;
}

std::string_view describe(LeftOut reason) {
  // These are in the order of `LeftOut`.
  constexpr std::array kReasons{"",          "no year",          "unreadable year", "year in the future",
                                "retracted", "retraction notice"};
  return kReasons.at(static_cast<std::size_t>(reason));
}

}  // namespace forelink
