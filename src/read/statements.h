#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forelink/papers.h"
#include "read/paper.h"

namespace forelink {

/// Adds a statement to a record, and its two terms if the record lacks them.
void add_statement(GivenTerm subject, std::string_view relation, GivenTerm object, Paper& paper);

/// The statements that headings such as "Magnesium/therapeutic use" make between them.
std::vector<RecordStatement> statements_of_qualifiers(const std::vector<std::string>& qualified_terms);

/// "NCT01234567" if the text is a number of ClinicalTrials.gov, or ends in one after a space, a colon or a
/// slash. Otherwise it is empty.
std::string_view trial_number(std::string_view text);

/// Whether the source of a record from a table of statements is one document. Any other, such as the name of
/// a database, says nothing about which statements were made together.
inline bool is_one_document(const Paper& paper) {
  return !paper.pmid.empty() || !paper.doi.empty() || !trial_number(paper.stated_in.value_or("")).empty();
}

/// Returns the relation, with "not" before it if the cell says that it is negated and its name does not.
/// Returns nothing if the cell is neither true nor false.
std::optional<std::string> relation_with_negation(std::string_view relation, std::string_view negated);

}  // namespace forelink
