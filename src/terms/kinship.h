#pragma once

#include <string>
#include <vector>

#include "forelink/forecast.h"
#include "terms/term.h"

namespace forelink {

/// Whether it goes without saying that the two terms belong together, for one of the reasons from
/// `Filter::kSynonyms` to `Filter::kClasses`.
bool are_kin(const Term& a, const Term& b, Filter reason);

/// Whether the term lies below the other in a tree.
bool is_subtype(const Term& term, const Term& ancestor);

/// Returns a key for each class of a drug: the ids of its pharmacological classes or, if the vocabulary does
/// not know the drug, the stem of its name, such as "-olol".
std::vector<std::string> classes_of(const Term& term);

/// Whether the term is one of MeSH's pharmacological classes, such as "Anticonvulsants".
bool is_drug_class(const Term& term);

/// Whether the term is a drug or a class of drugs.
bool is_medicine(const Term& term);

/// Whether MeSH places the term only among the body's parts, processes and mental functions. Two such terms
/// name nothing that an experiment could give or treat.
bool is_aspect_of_body(const Term& term);

}  // namespace forelink
