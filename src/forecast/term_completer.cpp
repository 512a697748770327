#include "forecast/term_completer.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "base/text.h"

namespace forelink {

TermCompleter::TermCompleter(std::vector<Entry> entries) : entries_(std::move(entries)) {
  for (const auto& [term, papers] : entries_) {
    auto& own = labels_.emplace_back(std::vector{fold_case(term->name), fold_case(term->id)});
    std::ranges::transform(term->synonyms, std::back_inserter(own), fold_case);
  }
}

std::vector<Completion> TermCompleter::complete(std::string_view text, std::size_t most) const {
  const std::string typed = fold_case(trim(text));
  const std::string as_word = " " + typed;
  // The whole label, its beginning, then a later word; names before synonyms; then in order.
  std::vector<std::tuple<int, std::size_t, std::size_t>> fits;
  for (std::size_t place = 0; place < labels_.size() && !typed.empty(); ++place) {
    std::pair<int, std::size_t> best{INT32_MAX, 0};
    for (std::size_t k = 0; k < labels_[place].size(); ++k) {
      const std::string& label = labels_[place][k];
      const bool begins = label.starts_with(typed);
      if (k == 1 ? label != typed : !begins && label.find(as_word) == std::string::npos) continue;
      best = std::min(best, {(label == typed ? 0 : 2) + (begins ? 0 : 2) + (k > 1 ? 1 : 0), k});
    }
    if (best.first != INT32_MAX) fits.emplace_back(best.first, place, best.second);
  }
  std::ranges::sort(fits);
  std::vector<Completion> found;
  for (const auto& [fit, place, label] : std::span(fits).first(std::min(most, fits.size()))) {
    const auto [term, papers] = entries_[place];
    found.push_back({term->name, term->id, label > 1 ? term->synonyms[label - 2] : "", papers});
  }
  return found;
}

}  // namespace forelink
