#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "forelink/explain.h"
#include "study/store.h"

namespace forelink {

// What a study remembers beside papers and models. The order of a pair's terms does not matter.

/// Returns the name that a spelling's term has now. Pairs are stored as they were spelled when they were
/// saved, so that undoing a merge restores them.
using CurrentName = std::function<std::string(const std::string& spelling)>;

/// Returns the saved pairs, the oldest first. Those that have become one pair are one row, with all their
/// notes.
std::vector<SavedPair> read_shortlist(const Store& store, const CurrentName& name = std::identity());
void save_pair(const Store& store, const SavedPair& pair, const CurrentName& name);
/// Returns false if the pair was not there.
bool remove_pair(const Store& store, const TermPair& pair, const CurrentName& name);

/// PubMed's count for a search, if it was asked in the last 30 days.
std::optional<std::size_t> cached_count(const Store& store, const std::string& search);
void cache_count(const Store& store, const std::string& search, std::size_t papers);

}  // namespace forelink
