#pragma once

#include "forelink/forecast.h"
#include "terms/term.h"

namespace forelink {

/// Whether it goes without saying that the two terms belong together, for one of the reasons from
/// `Filter::kSynonyms` to `Filter::kClasses`.
bool are_kin(const Term& a, const Term& b, Filter reason);

/// Whether the term lies below the other in a tree.
bool is_subtype(const Term& term, const Term& ancestor);

}  // namespace forelink
