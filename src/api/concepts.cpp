#include "forelink/study.h"

#include "forecast/renewal.h"
#include "study/concept_list.h"
#include "study/term_decisions.h"

namespace forelink {

std::vector<Concept> Study::concepts(const ConceptOptions& options) const {
  renew_tags(context_, *store_);
  return list_concepts(context_, *store_, options);
}

TermDecision Study::merge_terms(const std::vector<std::string>& names) {
  renew_tags(context_, *store_);
  return decide_to_merge(context_, *store_, names);
}

TermDecision Study::split_term(const std::string& spelling) {
  renew_tags(context_, *store_);
  return decide_to_split(context_, *store_, spelling);
}

std::vector<TermDecision> Study::term_decisions() const {
  return read_decisions_on_terms(*store_);
}

void Study::undo_term_decision(std::int64_t number) {
  undo_decision(*store_, number);
}

}  // namespace forelink
