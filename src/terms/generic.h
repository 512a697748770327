#pragma once

#include "terms/term.h"

namespace forelink {

/// Whether the term says how or where a study was done, or is too broad to be a finding: "Double-Blind
/// Method", "Europe", "Proteins". MeSH's tree tells, and otherwise the words of the name.
bool is_generic(const Term& term);

}  // namespace forelink
