#include "follow/marks.h"

#include <algorithm>

#include "forecast/predict.h"
#include "terms/relation_names.h"

namespace forelink {

CurrentName names_in(const Forecaster& forecaster) {
  return [&forecaster](const std::string& text) {
    const Term* term = forecaster.finder.find(text).term;
    return term != nullptr ? term->name : text;
  };
}

std::vector<MarkedPair> read_set_aside(const Store& store, const CurrentName& name) {
  std::vector<MarkedPair> pairs;
  for (const SavedPair& each : read_pair_list(store, PairList::kSetAside, name)) {
    const bool is_known = each.note == kMarkNames[static_cast<std::size_t>(Mark::kKnown)];
    pairs.push_back(
        {each.term_a, each.term_b, is_known ? Mark::kKnown : Mark::kDismissed, "", each.relation});
  }
  return pairs;
}

bool holds_for(const std::string& relation, const ModelInfo& model) {
  return relation.empty() || relation_key(relation) == relation_key(model.relation);
}

SetAside::SetAside(const Store& store, const Forecaster& forecaster, const PredictOptions& query)
    : top_(query.top), widened_(query) {
  // A pair whose terms the user both named is never filtered.
  if (query.rank != Rank::kUseful || (query.term && query.candidates) || query.as_of ||
      forecaster.looks_back())
    return;
  for (const MarkedPair& each : read_set_aside(store, names_in(forecaster))) {
    const Filter filter = each.mark == Mark::kKnown ? Filter::kKnown : Filter::kDismissed;
    if (!query.keep.contains(filter) && holds_for(each.relation, forecaster.model.info))
      pairs_.emplace(key_of_pair({each.term_a, each.term_b, "", each.relation}), filter);
  }
  widened_.top = std::max(top_, top_ + pairs_.size());
}

Forecast SetAside::leave_out(Forecast forecast) const {
  if (pairs_.empty()) return forecast;
  Omissions omissions;
  std::vector<Hypothesis> rows;
  for (Hypothesis& row : forecast.hypotheses) {
    if (rows.size() == top_) break;
    auto found = pairs_.find(key_of_pair({row.term_a, row.term_b, "", forecast.model.relation}));
    if (found == pairs_.end()) found = pairs_.find(key_of_pair({row.term_a, row.term_b, ""}));
    if (found == pairs_.end()) {
      row.rank = rows.size() + 1;
      rows.push_back(std::move(row));
      continue;
    }
    Term a;
    Term b;
    std::tie(a.name, b.name) = std::tie(row.term_a, row.term_b);
    omissions.add(found->second, a, &b);
  }
  forecast.hypotheses = std::move(rows);
  std::ranges::move(omissions.list(), std::back_inserter(forecast.left_out));
  return forecast;
}

Forecast predict_with_marks(const Context& context, const Store& store, const Forecaster& forecaster,
                            const PredictOptions& query) {
  const SetAside aside(store, forecaster, query);
  return aside.leave_out(predict(context, forecaster, aside.widened()));
}

}  // namespace forelink
