#include "read/paper.h"

#include <algorithm>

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
  // Many exports have no publication types, and publishers mark the title.
  if (paper.title.size() > 9 && lower_case(paper.title[0]) == 'r' && lower_case(paper.title[2]) == 't') {
    const std::string label =
        fold_case(paper.title.substr(0, std::min<std::size_t>(paper.title.find(':'), 30)));
    if (label == "retracted" || label == "retracted article") return LeftOut::kRetracted;
    if (label == "retraction" || label.starts_with("retraction note") ||
        label.starts_with("retraction notice"))
      return LeftOut::kRetractionNotice;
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
