#include "ingest/term_sources.h"

#include "base/message.h"
#include "terms/stop_list.h"
#include "terms/vocabulary.h"

namespace forelink {

TermSources::TermSources(const Context& context, const IngestOptions& options)
    : context_(&context),
      options_(&options),
      entries_(read_vocabularies(context, options.vocabularies)),
      extra_(read_vocabularies(context, options.extra_terms)),
      stop_list_(read_stop_lists(options.stop_lists)) {}

std::vector<std::filesystem::path> TermSources::paths(const IngestOptions& options) {
  auto all = options.vocabularies;
  all.insert(all.end(), options.extra_terms.begin(), options.extra_terms.end());
  all.insert(all.end(), options.stop_lists.begin(), options.stop_lists.end());
  return all;
}

void TermSources::add_to(const Store& store, StoredVocabulary& vocabulary) const {
  if (!entries_.empty()) vocabulary.add(entries_, Role::kVocabulary);
  if (!extra_.empty()) vocabulary.add(extra_, Role::kExtra);
  if (!options_->stop_lists.empty()) replace_stop_list(store, stop_list_);
  const StudySettings old = store.settings();
  const StudySettings now{options_->terms_from.value_or(old.terms_from),
                          options_->max_terms.value_or(old.max_terms), options_->is_lean || old.is_lean};
  if (options_->terms_from || options_->max_terms || options_->is_lean) store.save(now);
  if (now.terms_from == TermsFrom::kGiven && !(extra_.empty() && stop_list_.empty())) {
    context_->warn(
        message("<terms-from given> tags nothing and drops nothing, so the stop list and the extra terms "
                "wait for <terms-from both>."));
  }
}

}  // namespace forelink
