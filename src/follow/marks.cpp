#include "follow/marks.h"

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

std::vector<MarkedPair> marks_for(const Store& store, const Forecaster& forecaster,
                                  const PredictOptions& query) {
  if (query.as_of || forecaster.hindsight) return {};
  return read_set_aside(store, names_in(forecaster));
}

}  // namespace forelink
