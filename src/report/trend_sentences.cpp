#include <fmt/format.h>

#include "forelink/survey.h"

namespace forelink {

std::vector<std::string> describe_trends(const Trends& trends) {
  const Span horizon = trends.horizon;
  std::vector lines{fmt::format(
      "A term's share is the fraction of the papers that have it. The gain is its forecast share in {}, less "
      "its share in {}.",
      describe_window(trends.until, horizon), describe_window(trends.until - horizon.months, horizon))};
  if (trends.field) lines[0] = describe_field(*trends.field) + " " + lines[0];
  if (trends.record.empty()) {
    lines.emplace_back("The papers cover too little time for a track record.");
    return lines;
  }
  const auto& [until, listed, model, baseline] = trends.record[0];
  if (trends.method == baseline.method) {
    lines[0] +=
        " The model lost to recent growth in this study's track record, so the forecast only continues each "
        "term's recent growth. Its gains are likely too high.";
  }
  lines.push_back(fmt::format(
      "Track record: from the papers up to {0}, {1} of the model's top {2} were among the {2} that "
      "gained the most in {3}, against {4} by recent growth. {5} of them gained share, against {6}.",
      format_cutoff(until), model.hits, listed, describe_window(until, horizon), baseline.hits, model.gained,
      baseline.gained));
  return lines;
}

}  // namespace forelink
