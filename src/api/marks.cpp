#include "forelink/study.h"

#include <fmt/format.h>

#include <algorithm>

#include "follow/current_terms.h"
#include "follow/marks.h"

namespace forelink {

std::vector<MarkedPair> Study::marks(const Forecaster* forecaster) const {
  const CurrentTerms terms(context_, *store_, forecaster);
  auto pairs = read_set_aside(*store_, terms.names());
  for (const auto& [a, b, note, relation] : read_pair_list(*store_, PairList::kShortlist, terms.names()))
    pairs.push_back({a, b, Mark::kShortlisted, note, relation});
  return pairs;
}

void Study::mark(const MarkedPair& pair, const Forecaster* forecaster, bool clears_note) {
  const bool is_shortlisted = pair.mark == Mark::kShortlisted;
  if (!is_shortlisted && !pair.note.empty()) throw UsageError("only a pair on the shortlist takes a note.");
  const CurrentTerms terms(context_, *store_, forecaster, true);
  const CurrentName name = terms.names();
  SavedPair saved = terms.as_forecast({name(pair.term_a), name(pair.term_b), pair.note, pair.relation}, true);
  const PairList list = is_shortlisted ? PairList::kShortlist : PairList::kSetAside;
  const bool is_listed =
      std::ranges::count(read_pair_list(*store_, list, name), key_of_pair(saved), key_of_pair) > 0;
  // A pair's note can still be changed after its term has left the study.
  for (const std::string& text : {pair.term_a, pair.term_b}) {
    if (!is_listed && terms.find(text) == nullptr)
      throw Error(
          fmt::format("'{}' names no single term of {}. Spell it as a forecast does.", text, store_->name()));
  }
  if (saved.term_a == saved.term_b)
    throw Error(fmt::format("'{}' and '{}' are the same term. Name two.", pair.term_a, pair.term_b));
  if (!is_shortlisted) saved.note = kMarkNames[static_cast<std::size_t>(pair.mark)];
  if (!is_listed || clears_note || !saved.note.empty()) save_pair(*store_, list, saved, name);
}

bool Study::unmark(const TermPair& pair, std::optional<Mark> which, const Forecaster* forecaster,
                   const std::string& relation) {
  const CurrentTerms terms(context_, *store_, forecaster);
  const auto take_from = [&](PairList list, std::string_view note) {
    const SavedPair named{pair.a, pair.b, std::string(note), relation};
    return remove_pair(*store_, list, named, terms.names()) ||
           remove_pair(*store_, list, terms.as_forecast(named, false), terms.names());
  };
  if (!which) return take_from(PairList::kSetAside, "") || take_from(PairList::kShortlist, "");
  return which == Mark::kShortlisted
             ? take_from(PairList::kShortlist, "")
             : take_from(PairList::kSetAside, kMarkNames[static_cast<std::size_t>(*which)]);
}

}  // namespace forelink
