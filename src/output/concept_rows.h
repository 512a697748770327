#pragma once

#include <ostream>
#include <vector>

#include "forelink/concepts.h"
#include "output/rows.h"

// Concepts and the user's decisions on them, as all fronts give them. docs/concepts.md lists the keys.

namespace forelink {

Json concept_rows(const std::vector<Concept>& concepts);
Json decision_fields(const TermDecision& decision);
Json decision_rows(const std::vector<TermDecision>& decisions);

void write_concepts(std::ostream& out, Format format, const std::vector<Concept>& concepts);
void write_decisions(std::ostream& out, Format format, const std::vector<TermDecision>& decisions);

}  // namespace forelink
