#include "forecast/default_cutoff.h"

#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "forecast/target_kind.h"
#include "study/load_corpus.h"

namespace forelink {

Month default_cutoff(const Store& store, const Corpus& all, const std::string& relation) {
  return kind_of(relation)->last_real_date(store, all).month;
}

Month choose_cutoff(const Context& context, const Store& store, const Corpus& all,
                    const std::string& relation) {
  const auto kind = kind_of(relation);
  const auto [month, strays] = kind->last_real_date(store, all);
  if (strays > 0) {
    context.warn(message(
        "left out {}{} dated after {}, the last date with a real volume of {}. Later ones count once more "
        "join them, or with a later <until>.",
        counted(strays, "stray paper"), kind->words.stating, format_cutoff(month), kind->words.records));
  }
  return month;
}

CorpusAtCutoff load_to_cutoff(const Context& context, const Store& store, std::optional<Month> until,
                              const std::string& relation, Texts texts, std::size_t min_papers) {
  Corpus corpus = load_corpus(context, store, until.value_or(kEndOfTime), texts, min_papers);
  const Month cutoff = until ? *until : choose_cutoff(context, store, corpus, relation);
  // Even a later record that only repeats an earlier paper must have no part in its terms.
  if (!until && cutoff > 0 && store.last_month() > cutoff) {
    corpus = {};
    corpus = load_corpus(context, store, cutoff, texts, min_papers);
  }
  return {std::move(corpus), cutoff};
}

}  // namespace forelink
