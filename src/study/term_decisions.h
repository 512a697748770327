#pragma once

#include <cstdint>
#include <vector>

#include "forelink/concepts.h"
#include "study/store.h"

// The user's merges and splits of terms, as a study stores them.

namespace forelink {

/// The oldest comes first.
std::vector<TermDecision> read_decisions_on_terms(const Store& store);
/// Appends the decisions in one transaction, and gives them their numbers. One that repeats an older decision
/// replaces it.
void add_decisions_on_terms(const Store& store, std::vector<TermDecision>& decisions);
/// Returns false if no decision has the number.
bool remove_decision_on_terms(const Store& store, std::int64_t number);

/// A hash of all that turns the same papers into other terms: the user's decisions, and this Forelink's rules
/// and word lists.
std::uint64_t term_rules(const Store& store);
/// Whether two such hashes differ at most by the user's decisions.
bool are_of_one_version(std::uint64_t rules, std::uint64_t other_rules);

}  // namespace forelink
