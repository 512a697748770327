#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fetch/folder_queries.h"
#include "forelink/follow.h"
#include "study/store.h"

namespace forelink {

/// Returns the PubMed queries that an update fetches, the oldest first.
std::vector<FollowedQuery> read_queries(const Store& store);
/// Adds each query, or replaces its settings. Of two days in `checked_on`, the earlier one holds, since the
/// papers that come with the query may have replaced newer ones.
void save_queries(const Store& store, const std::vector<FollowedQuery>& queries);
/// Saves a query whose new and revised papers have all been fetched, with its day as it is.
void save_fetched_query(const Store& store, const FollowedQuery& query);
/// Adds the queries of another study. One that the target follows with neighbors keeps those.
void copy_queries(const Store& source, const Store& target);
/// Returns false if the study does not follow the query.
bool remove_query(const Store& store, const std::string& query);

/// Returns the ids of the records whose own id is one of the PMIDs, ascending.
std::vector<std::uint32_t> records_with_pmids(const Store& store, std::span<const std::uint32_t> pmids);

KnownPapers known_papers(const Store& store);

}  // namespace forelink
