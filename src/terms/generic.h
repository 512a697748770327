#pragma once

#include "terms/name_rules.h"
#include "terms/term.h"

namespace forelink {

/// Whether the term is a tool and not a subject: it says how or where a study was done ("Organoids",
/// "Europe"), stands in for a specific substance ("Piperidines"), or is too broad to be a finding
/// ("Proteins"). MeSH's tree and the words of the name tell; docs/kinds.md lists the rules.
bool is_generic(const Term& term);

/// Whether the name is made only of umbrella words, as "Nerve Tissue Proteins" and "Chronic Disease" are.
bool has_only_broad_words(const NameWords& parts);

}  // namespace forelink
