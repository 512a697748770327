#include "forecast/renewal.h"

#include <fmt/format.h>

#include <utility>

#include "forecast/target_kind.h"
#include "forelink/error.h"
#include "study/load_corpus.h"
#include "study/study_cache.h"
#include "study/tags.h"
#include "study/term_decisions.h"

namespace forelink {

void renew_tags(const Context& context, const Store& store) {
  if (!store.tags_are_outdated() || !has_tags(store)) return;
  store.database().try_writing([&] {
    StoredVocabulary vocabulary(store);
    update_tags(context, store, vocabulary);
  });
}

bool fits(const Context& context, const Store& store, const Corpus& corpus, const StoredModel& model) {
  const Graph graph(context, corpus, model.info.until);
  try {
    return kind_of(model.info.relation)->at(store, graph, model.info.horizon)->fingerprint() ==
           model.fingerprint;
  } catch (const Error&) {
    // Its relation has no statement any more.
    return false;
  }
}

FreshModel load_or_renew(const Context& context, const Store& store, StoredModel stored) {
  const ModelInfo& info = stored.info;
  const Model& kind = find_model(info.name);
  const std::uint64_t rules = term_rules(store);
  const bool is_current = stored.version == kind_of(info.relation)->versions(kind).current;
  if (is_current) {
    const Cache cache = stored.term_rules == rules ? cache_of(context, store, stored) : Cache();
    Corpus corpus = cache.get(
        "corpus", [&] { return load_corpus(context, store, info.until, kind.texts, info.min_papers); });
    if (stored.term_rules == rules) return {std::move(stored), std::move(corpus), {}, cache};
    if (fits(context, store, corpus, stored)) {
      // The new rules changed nothing. From now on, only new papers can explain a difference.
      store.database().try_writing([&] { confirm_model(store, stored, rules); });
      return {std::move(stored), std::move(corpus), {}};
    }
  }
  Context without_notes = context;
  without_notes.on_note = nullptr;
  FreshModel fresh = train_model(without_notes, store, options_of(info), Training::kForRenewal);
  const bool is_kept =
      store.database().try_writing([&] { replace_model(store, stored, fresh.stored, fresh.matrices); });
  const bool is_users_doing = is_current && are_of_one_version(stored.term_rules, rules);
  context.note(fmt::format(
      "Trained the {} model again with its stored settings, since {}.{}", stored_name(info),
      is_users_doing ? "its terms have been merged or split" : "another version of Forelink trained it",
      is_kept ? "" : " The study is read-only or in use, so the new model is not stored."));
  return fresh;
}

}  // namespace forelink
