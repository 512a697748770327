#pragma once

#include <map>
#include <optional>
#include <string>

#include "study/store.h"
#include "terms/statements.h"

namespace forelink {

/// Loads the statements of the corpus's papers. A paper makes each statement once, however many records and
/// spellings it has.
Statements load_statements(const Store& store, const Corpus& corpus);

/// Returns the number of the relation with this name.
std::optional<std::uint32_t> find_relation(const Statements& statements, const std::string& name);

/// Loads the statements of one relation, which the study need not have.
std::vector<Claim> load_claims(const Store& store, const Corpus& corpus, const std::string& relation);

/// Counts each relation's statements as they are stored, but for those of retracted papers.
std::map<std::string, std::size_t> count_statements(const Store& store,
                                                    const std::vector<bool>* records_in_use = nullptr);

/// Whether any record is an entry of ClinicalTrials.gov.
bool holds_trials(const Store& store);

}  // namespace forelink
