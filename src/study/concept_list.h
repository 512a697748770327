#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "forelink/concepts.h"
#include "forelink/context.h"
#include "study/store.h"
#include "terms/corpus.h"
#include "terms/term_index.h"

// Shows a study's concepts, and takes the user's corrections of them.

namespace forelink {

/// Throws unless the text means exactly one term.
std::uint32_t term_meant(const Store& store, const Corpus& corpus, const TermIndex& index,
                         const std::string& text);

/// The term with the most papers comes first.
std::vector<Concept> list_concepts(const Context& context, const Store& store, const ConceptOptions& options);

TermDecision decide_to_merge(const Context& context, const Store& store,
                             const std::vector<std::string>& names);
TermDecision decide_to_split(const Context& context, const Store& store, const std::string& spelling);
void undo_decision(const Store& store, std::int64_t number);

}  // namespace forelink
