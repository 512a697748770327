#pragma once

#include "study/store.h"
#include "terms/corpus.h"

namespace forelink {

/// Gives kinds to the terms that no vocabulary gave any: by their names, or else by the MeSH qualifiers that
/// follow them in the papers up to `learned_by`. The corpus must hold its papers.
void guess_kinds(const Store& store, Month learned_by, Corpus& corpus);

}  // namespace forelink
