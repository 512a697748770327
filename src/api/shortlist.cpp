#include "forelink/study.h"

#include <fmt/format.h>

#include <algorithm>

#include "follow/current_terms.h"
#include "follow/marks.h"

namespace forelink {

std::vector<SavedPair> Study::shortlist(const Forecaster* forecaster) const {
  return read_pair_list(*store_, PairList::kShortlist, CurrentTerms(context_, *store_, forecaster).names());
}

void Study::save(const SavedPair& pair, const Forecaster* forecaster) {
  const CurrentTerms terms(context_, *store_, forecaster, !pair.relation.empty());
  save_pair(*store_, PairList::kShortlist, terms.as_forecast(pair), terms.names());
}

bool Study::remove(const TermPair& pair, const Forecaster* forecaster, const std::string& relation) {
  return unmark(pair, Mark::kShortlisted, forecaster, relation);
}

std::vector<MarkedPair> Study::marks(const Forecaster* forecaster) const {
  const CurrentTerms terms(context_, *store_, forecaster);
  auto pairs = read_set_aside(*store_, terms.names());
  for (const auto& [a, b, note, relation] : read_pair_list(*store_, PairList::kShortlist, terms.names()))
    pairs.push_back({a, b, Mark::kShortlisted, note, relation});
  return pairs;
}

void Study::mark(const MarkedPair& pair, const Forecaster* forecaster) {
  const bool is_shortlisted = pair.mark == Mark::kShortlisted;
  if (!is_shortlisted && !pair.note.empty()) throw UsageError("only a pair on the shortlist takes a note.");
  const CurrentTerms terms(context_, *store_, forecaster, true);
  for (const std::string& text : {pair.term_a, pair.term_b}) {
    if (terms.find(text) == nullptr)
      throw Error(
          fmt::format("'{}' names no single term of {}. Spell it as a forecast does.", text, store_->name()));
  }
  SavedPair saved = terms.as_forecast(
      {terms.find(pair.term_a)->name, terms.find(pair.term_b)->name, pair.note, pair.relation});
  if (saved.term_a == saved.term_b)
    throw Error(fmt::format("'{}' and '{}' are the same term. Name two.", pair.term_a, pair.term_b));
  if (!is_shortlisted) saved.note = kMarkNames[static_cast<std::size_t>(pair.mark)];
  const PairList list = is_shortlisted ? PairList::kShortlist : PairList::kSetAside;
  if (!saved.note.empty() ||
      std::ranges::count(read_pair_list(*store_, list, terms.names()), key_of_pair(saved), key_of_pair) == 0)
    save_pair(*store_, list, saved, terms.names());
}

bool Study::unmark(const TermPair& pair, std::optional<Mark> which, const Forecaster* forecaster,
                   const std::string& relation) {
  const CurrentTerms terms(context_, *store_, forecaster);
  const auto take_from = [&](PairList list, std::string_view note) {
    const SavedPair named{pair.a, pair.b, std::string(note), relation};
    return remove_pair(*store_, list, named, terms.names()) ||
           (!relation.empty() && terms.is_reversed(named) &&
            remove_pair(*store_, list, {pair.b, pair.a, named.note, relation}, terms.names()));
  };
  if (!which) return take_from(PairList::kSetAside, "") || take_from(PairList::kShortlist, "");
  return which == Mark::kShortlisted
             ? take_from(PairList::kShortlist, "")
             : take_from(PairList::kSetAside, kMarkNames[static_cast<std::size_t>(*which)]);
}

}  // namespace forelink
