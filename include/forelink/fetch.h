#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "forelink/context.h"

namespace forelink {

struct PubmedOptions {
  /// By default FORELINK_EUTILS_URL, or else NCBI's E-utilities.
  std::string base_url;
  /// Raises the limit from 3 requests a second to 10. By default NCBI_API_KEY. It appears in no message.
  std::string api_key;
  /// NCBI can reach the user at this address. The default is NCBI_EMAIL.
  std::string email;
  /// How often a failed request is tried again, after waits that double.
  int retries = 5;
};

struct FetchOptions {
  /// The query is written as in PubMed's search box.
  std::string query;
  std::filesystem::path folder;
  /// Also fetches papers on the topic's most specific neighbor terms.
  bool expand = false;
  /// The list of neighbors gets this many terms when it is first written.
  std::size_t neighbors = 60;
  /// The most papers on all the neighbors together.
  std::size_t budget = 50'000;
  PubmedOptions pubmed;
};

/// What became of one query's papers.
struct FetchedQuery {
  std::string query;
  std::size_t matches = 0;
  /// wanted = already_there + fetched + missing. For a neighbor, the budget may keep it below `matches`.
  std::size_t wanted = 0;
  std::size_t already_there = 0;
  std::size_t fetched = 0;
  /// The search listed these, but PubMed did not deliver them. Most were withdrawn.
  std::size_t missing = 0;
  /// In an update, the papers that the study had, and that were fetched again since PubMed has revised them.
  std::size_t revised = 0;
};

/// Downloads into the folder whatever it lacks of the query's papers, so a call that was interrupted, or
/// made months ago, can be repeated. The first row is the query's, and the rest are its neighbors'.
std::vector<FetchedQuery> fetch_papers(const Context& context, const FetchOptions& options);

struct TrialsOptions {
  /// The query is written as in the search box of ClinicalTrials.gov.
  std::string query;
  std::filesystem::path folder;
  /// By default FORELINK_TRIALS_URL, or else version 2 of the registry's API.
  std::string base_url = {};
  int retries = 5;
};

/// Downloads the query's trials into the folder, a page at a time. A call that was interrupted goes on at its
/// next page, and one that had finished starts over and stores only the trials that are new or have changed.
FetchedQuery fetch_trials(const Context& context, const TrialsOptions& options);

struct MeshOptions {
  /// By default FORELINK_MESH_URL, or else the National Library of Medicine's folder.
  std::string base_url;
  /// The default is the user's cache.
  std::filesystem::path folder;
  int retries = 5;
};

/// Downloads the newest MeSH with its supplementary concepts, unless it is there, and returns a vocabulary
/// file.
std::filesystem::path fetch_mesh(const Context& context, const MeshOptions& options);
/// Returns the newest MeSH file in the cache. Throws if there is none.
std::filesystem::path cached_mesh();

}  // namespace forelink
