#pragma once

#include "terms/term.h"
#include "terms/text_vectors.h"

namespace forelink {

/// What a term shares with its relatives, as words for TF-IDF: every branch of the tree above it, its drug
/// classes and its semantic types. Outside a tree, the beginnings of its name stand in, since a family of
/// genes shares those.
WordCounts lineage_of(const Term& term);

}  // namespace forelink
