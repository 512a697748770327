#include "read/paper.h"

#include "base/text.h"

namespace forelink {

LeftOut left_out(const Paper& paper) {
  // Journals date issues a year or two ahead. Anything later is a placeholder, such as 2099.
  static const int kLatestYear = current_year() + 2;
  for (const auto& type : paper.publication_types) {
    const std::string folded = fold_case(type);
    if (folded == "retracted publication" || folded == "retracted") return LeftOut::kRetracted;
    if (folded == "retraction of publication" || folded == "retraction notice" || folded == "retraction") {
      return LeftOut::kRetractionNotice;
    }
  }
  if (!paper.date) return paper.unreadable_date.empty() ? LeftOut::kNoDate : LeftOut::kUnreadableDate;
  return paper.date->year > kLatestYear ? LeftOut::kFutureDate : LeftOut::kNo;
}

std::string_view describe(LeftOut reason) {
  switch (reason) {
    case LeftOut::kNo:
      return "";
    case LeftOut::kNoDate:
      return "no year";
    case LeftOut::kUnreadableDate:
      return "unreadable year";
    case LeftOut::kFutureDate:
      return "year in the future";
    case LeftOut::kRetracted:
      return "retracted";
    case LeftOut::kRetractionNotice:
      return "retraction notice";
  }
  return "";
}

}  // namespace forelink
