#pragma once

#include <filesystem>
#include <optional>
#include <unordered_set>
#include <vector>

#include "fetch/replies.h"
#include "forelink/follow.h"

// A folder of fetched papers names its queries in a hidden file, so that a study that reads it can follow
// them.

namespace forelink {

/// Returns the text of the folder's list of neighbors, which is empty if it has none.
std::string neighbor_list_in(const std::filesystem::path& folder);

/// Adds the query to those of its folder, with the PMIDs that it matches. Call it before they are fetched.
void note_query(const FetchOptions& options, std::span<const Pmid> matches);
/// Adds the PMIDs that were fetched for its neighbors.
void note_neighbor_papers(const FetchOptions& options, std::span<const Pmid> pmids);

/// Returns the queries that fetched these inputs, which are folders or some of their files.
std::vector<FollowedQuery> queries_behind(const std::vector<std::filesystem::path>& inputs);

/// Returns the queries that a folder names. Each one's `checked_on` is the day of the folder's first fetch.
std::vector<FollowedQuery> queries_noted_in(const std::filesystem::path& folder);

/// The papers that a study has.
struct KnownPapers {
  std::unordered_set<Pmid> pmids;
  /// These leave out the ids that only look like PMIDs.
  std::unordered_set<Pmid> certain;
};

/// Does what `fetch_papers` does, but counts the `known` papers as if the folder had them. Of those, it
/// fetches again the query's that PubMed has revised since `checked_on`, and any that it has retracted since.
/// Without that day, all count as revised.
std::vector<FetchedQuery> fetch_news(const Context& context, const FetchOptions& options,
                                     const KnownPapers& known, std::optional<int> checked_on);

}  // namespace forelink
