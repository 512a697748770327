#pragma once

#include <map>
#include <string>
#include <vector>

#include "terms/term.h"

// The kinds of terms whose vocabulary states none. docs/kinds.md explains the rules.

namespace forelink {

/// The kinds of a vocabulary's entry. They narrow its `inferred_kinds` to what a biologist would call a drug
/// or a disease, and add "gene" for one gene's product. The entry's `class_numbers` must be filled in.
std::vector<std::string> kinds_of_entry(const Term& entry);

/// The kinds that a name shows by itself: "nivolumab" is a drug, and "uveitis" a disease.
std::vector<std::string> kinds_by_name(const std::string& name);

/// How often each MeSH qualifier, in lower case, follows a heading.
using QualifierCounts = std::map<std::string, std::size_t>;

/// The kinds that a heading's qualifiers show: only a disease has a "drug therapy".
std::vector<std::string> kinds_by_qualifiers(const std::string& name, const QualifierCounts& counts);

}  // namespace forelink
