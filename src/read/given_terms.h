#pragma once

#include <optional>
#include <string_view>

#include "read/paper.h"

namespace forelink {

/// OpenAlex lists concepts that it scores as unlikely too, and itself assigns those from this score on.
inline constexpr double kLeastConceptScore = 0.3;

// Each of these adds to a paper's own terms, and drops and counts placeholders such as "N/A".

/// Adds the term exactly as it is spelled.
void add_exact_term(GivenTerm term, Paper& paper);

/// Adds a keyword or heading without its markup, its star and its qualifiers, which are kept apart. These all
/// give the term Asthma: "Asthma/*drug therapy", "*Asthma [drug therapy]", "Asthma (drug therapy)",
/// "Asthma/dt [Drug Therapy]". Only known qualifiers count, so "CD4/CD8 ratio" and "Vitamin B (12)" stay
/// whole. So does "diagnosis/therapy", which begins in lower case, unless it `is_certain` to be a heading.
void add_heading(std::string_view value, bool is_certain, Paper& paper);

/// Adds each item of `split_list` as a heading.
void add_term_list(std::string_view cell, std::optional<char> separator, Paper& paper);

/// Adds the name in "EC 1.1.1.1 (Alcohol Dehydrogenase)", or a rare disease, which has no registry number.
void add_substance(std::string_view value, Paper& paper);

/// Returns an id as the vocabularies write it: MeSH without a prefix, and a gene's number with one.
std::string vocabulary_id(std::string_view id);

}  // namespace forelink
