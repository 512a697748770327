#include "forelink/study.h"

#include "forecast/forecaster.h"
#include "forecast/renewal.h"
#include "study/load_corpus.h"
#include "study/notes.h"

namespace forelink {
namespace {

/// Runs the work with the names that a forecast shows: those of the loaded model, or else those at the
/// cut-off of the model that was trained last.
template <typename Work>
auto with_current_names(const Context& context, const Store& store, const Forecaster* forecaster, Work work) {
  if (forecaster != nullptr) {
    return work([&](const std::string& text) {
      const Term* term = forecaster->finder.find(text).term;
      return term != nullptr ? term->name : text;
    });
  }
  Corpus corpus;
  if (!read_shortlist(store).empty()) {
    renew_tags(context, store);
    const auto models = list_models(store);
    corpus = load_corpus(context, store, models.empty() ? kEndOfTime : models[0].info.until);
  }
  const TermIndex index(corpus.terms);
  return work([&](const std::string& text) {
    const auto found = index.matches(text);
    return found.size() == 1 ? corpus.terms[found[0]].name : text;
  });
}

}  // namespace

std::vector<SavedPair> Study::shortlist(const Forecaster* forecaster) const {
  return with_current_names(context_, *store_, forecaster,
                            [&](const CurrentName& name) { return read_shortlist(*store_, name); });
}

void Study::save(const SavedPair& pair, const Forecaster* forecaster) {
  with_current_names(context_, *store_, forecaster,
                     [&](const CurrentName& name) { save_pair(*store_, pair, name); });
}

bool Study::remove(const TermPair& pair, const Forecaster* forecaster) {
  return with_current_names(context_, *store_, forecaster,
                            [&](const CurrentName& name) { return remove_pair(*store_, pair, name); });
}

}  // namespace forelink
