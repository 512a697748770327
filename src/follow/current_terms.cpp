#include "follow/current_terms.h"

#include <algorithm>

#include "forecast/renewal.h"
#include "forecast/targets/relation.h"
#include "study/load_corpus.h"
#include "study/load_statements.h"
#include "study/study_cache.h"

namespace forelink {

CurrentTerms::CurrentTerms(const Context& context, const Store& store, const Forecaster* forecaster,
                           bool needs_names)
    : store_(&store) {
  if (forecaster != nullptr) {
    corpus_ = &forecaster->corpus;
    finder_ = &forecaster->finder;
    return;
  }
  const auto is_empty = [&](PairList list) { return read_pair_list(store, list, std::identity()).empty(); };
  if (!needs_names && is_empty(PairList::kShortlist) && is_empty(PairList::kSetAside)) return;
  renew_tags(context, store);
  const auto models = list_models(store);
  const Month until = models.empty() ? kEndOfTime : models[0].info.until;
  own_corpus_ = cache_of(store).within("marks", static_cast<std::uint64_t>(until)).get("corpus", [&] {
    return load_terms(context, store, until).corpus;
  });
  finder_ = &own_finder_.emplace(own_graph_.emplace(context, own_corpus_, 0));
}

const Term* CurrentTerms::find(const std::string& text) const {
  return finder_ != nullptr ? finder_->find(text).term : nullptr;
}

CurrentName CurrentTerms::names() const {
  return [this](const std::string& text) { return find(text) != nullptr ? find(text)->name : text; };
}

SavedPair CurrentTerms::as_forecast(SavedPair pair, bool needs_relation) const {
  // The terms of a vast study come without their statements.
  if (pair.relation.empty() || (store_->needs_topic() && !corpus_->is_view())) return pair;
  const Statements statements = load_statements(*store_, *corpus_);
  if (needs_relation)
    pair.relation = statements.relations[require_relation(*store_, statements, pair.relation, {})];
  const Term* a = find(pair.term_a);
  const Term* b = find(pair.term_b);
  if (a == nullptr || b == nullptr) return pair;
  const auto is_candidate = [&](const Term* subject, const Term* object) {
    return std::ranges::count(statements.claims, subject - corpus_->terms.data(), &Claim::subject) > 0 &&
           std::ranges::count(statements.claims, object - corpus_->terms.data(), &Claim::object) > 0;
  };
  // A forecast lists a pair without a direction once, in the corpus's order.
  if (pair.is_directed() ? !is_candidate(a, b) && is_candidate(b, a) : b < a)
    std::swap(pair.term_a, pair.term_b);
  return pair;
}

}  // namespace forelink
