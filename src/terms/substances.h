#pragma once

#include <string_view>

#include "terms/name_rules.h"
#include "terms/term.h"

// What a substance is used for. docs/kinds.md explains the rules.

namespace forelink {

/// The label that data/kinds/names.tsv gives a name, with or without a salt.
std::string_view listed_kind(const NameWords& parts);

/// The label that data/kinds/words.tsv gives a word.
std::string_view word_role(const std::string& form);

/// The label that data/kinds/endings.tsv gives a word.
std::string_view ending_kind(std::string_view word);

/// The label that data/kinds/branches.tsv gives a tree number.
std::string_view branch_meaning(std::string_view tree_number);

/// Whether the term has a place in a branch of this meaning.
bool lies_in(const Term& term, std::string_view meaning);

/// Whether the name alone shows a medicine, by a stem, a salt or a word such as "vaccine".
bool has_drug_name(const NameWords& parts);

/// Whether the name is the plural of a group of substances, as "Piperidines" and "Vaccines, Synthetic" are.
bool is_plural_name(const NameWords& parts);

/// Whether a patient can be given the substance, by all that its vocabulary says of it.
bool is_medicine(const Term& term, const NameWords& parts);

/// Whether the term is an enzyme, a receptor or another protein of the cell that nothing shows to be a
/// medicine.
bool is_only_a_target(const Term& term);

/// Whether the substance is a tool of the laboratory or of diagnosis: a probe, dye, label or reporter.
bool is_reagent(const Term& term, const NameWords& parts);

}  // namespace forelink
