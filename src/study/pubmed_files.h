#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "study/store.h"

namespace forelink {

// What a study of all of PubMed remembers of the National Library of Medicine's files.

/// Returns the address of the files that the study follows, or an empty text.
std::string pubmed_address(const Store& store);
void follow_pubmed(const Store& store, const std::string& address);

/// Returns the last day on which the study had every file, counted from 1970.
std::optional<int> day_of_pubmed(const Store& store);
void set_day_of_pubmed(const Store& store, int day);

/// Returns the names of the files that have been read since the last baseline took the place of an earlier
/// one.
std::set<std::string> read_pubmed_files(const Store& store);
/// Call it in the transaction that stores the file's records.
void add_pubmed_file(const Store& store, const std::string& name, std::vector<std::uint32_t> pmids);

/// Forgets the files whose names sort before this text, and returns the PMIDs that only they had.
std::vector<std::uint32_t> retire_pubmed_files(const Store& store, const std::string& first_kept);

}  // namespace forelink
