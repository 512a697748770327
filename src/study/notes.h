#pragma once

#include <optional>
#include <string>
#include <vector>

#include "forelink/explain.h"
#include "study/store.h"

namespace forelink {

// What a study remembers beside papers and models. The order of a pair's terms does not matter.

/// Returns the saved pairs, the oldest first.
std::vector<SavedPair> read_shortlist(const Store& store);
void save_pair(const Store& store, const SavedPair& pair);
/// Returns false if the pair was not there.
bool remove_pair(const Store& store, const TermPair& pair);

/// PubMed's count for a search, if it was asked in the last 30 days.
std::optional<std::size_t> cached_count(const Store& store, const std::string& search);
void cache_count(const Store& store, const std::string& search, std::size_t papers);

}  // namespace forelink
