#pragma once

#include <optional>
#include <string>

#include "fetch/pubmed.h"
#include "terms/term.h"

namespace forelink {

/// Returns PubMed's search for the papers that have a term by any of its names, and `b` too unless it is
/// null.
std::string search_text(const Term& a, const Term* b);

/// Counts those papers. Returns nothing if PubMed ignored so much of the search that its count says nothing.
std::optional<std::size_t> count_in_pubmed(Pubmed& pubmed, const Term& a, const Term* b, Month until);

}  // namespace forelink
