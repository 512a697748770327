#include "fetch/folder_queries.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/hash.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "fetch/download_folder.h"
#include "read/documents.h"
#include "read/inputs.h"

namespace forelink {
namespace {

/// Each line has a query. After tabs may follow the budget, if its neighbors were fetched too, and "day" with
/// the number of the day of the folder's first fetch.
constexpr std::string_view kQueryFile = ".forelink-queries";
constexpr std::string_view kDayLabel = "day ";

/// These files have the PMIDs of a query's last fetch, one on each line. `part` is "topic" or "neighbors".
std::filesystem::path pmid_file(const std::filesystem::path& folder, std::string_view part,
                                const std::string& query) {
  return folder / fmt::format(".forelink-{}-{:016x}", part, hash_text(squeeze_spaces(query)));
}

std::vector<std::uint32_t> read_pmids(const std::filesystem::path& path) {
  std::vector<std::uint32_t> pmids;
  std::ifstream file(path);
  for (std::uint32_t pmid = 0; file >> pmid;) pmids.push_back(pmid);
  std::ranges::sort(pmids);
  return pmids;
}

void write_pmids(const std::filesystem::path& path, std::span<const Pmid> pmids) {
  SafeFile(path).commit(fmt::format("{}\n", fmt::join(pmids, "\n")));
}

}  // namespace

std::vector<FollowedQuery> queries_noted_in(const std::filesystem::path& folder) {
  std::vector<FollowedQuery> queries;
  std::ifstream file(folder / kQueryFile);
  for (std::string line; std::getline(file, line);) {
    const auto fields = split(line, '\t');
    if (fields.empty()) continue;
    queries.push_back({fields[0], fields.size() > 1 ? parse_whole(fields[1]) : std::nullopt});
    if (fields.size() > 1 && fields.back().starts_with(kDayLabel))
      queries.back().checked_on = parse_whole(fields.back().substr(kDayLabel.size()));
    queries.back().papers = read_pmids(pmid_file(folder, "topic", fields[0]));
    queries.back().neighbor_papers = read_pmids(pmid_file(folder, "neighbors", fields[0]));
  }
  return queries;
}

std::string neighbor_list_in(const std::filesystem::path& folder) {
  std::string list;
  if (!std::filesystem::exists(folder / kNeighborList)) return list;
  TextStream text = open_text(folder / kNeighborList);
  while (const auto line = text.read_line()) list.append(*line).append("\n");
  return list;
}

void note_query(const FetchOptions& options, std::span<const Pmid> matches) {
  auto queries = queries_noted_in(options.folder);
  const std::string query = squeeze_spaces(options.query);
  auto own = std::ranges::find(queries, query, &FollowedQuery::query);
  if (own == queries.end()) {
    // The query's papers may be among those that are there.
    std::optional<int> day = queries.empty() ? std::nullopt : queries[0].checked_on;
    if (fetched_batches(options.folder).empty()) day = current_day();
    own = queries.insert(own, {.query = query, .checked_on = day});
  }
  if (options.expand) own->budget = options.budget;
  write_pmids(pmid_file(options.folder, "topic", query), matches);
  SafeFile file(options.folder / kQueryFile);
  for (const FollowedQuery& each : queries) {
    file.stream() << each.query;
    if (each.budget) file.stream() << '\t' << *each.budget;
    if (each.checked_on) file.stream() << '\t' << kDayLabel << *each.checked_on;
    file.stream() << '\n';
  }
  file.commit();
}

void note_neighbor_papers(const FetchOptions& options, std::span<const Pmid> pmids) {
  write_pmids(pmid_file(options.folder, "neighbors", options.query), pmids);
}

std::vector<FollowedQuery> queries_behind(const std::vector<std::filesystem::path>& inputs) {
  std::set<std::filesystem::path> folders;
  for (const InputFile& file : list_inputs(inputs, {})) {
    if (is_fetched_batch(file.path)) folders.insert(file.path.parent_path());
  }
  std::vector<FollowedQuery> queries;
  for (const auto& folder : folders) {
    for (FollowedQuery& each : queries_noted_in(folder)) {
      if (each.budget) each.neighbor_list = neighbor_list_in(folder);
      queries.push_back(std::move(each));
    }
  }
  return queries;
}

}  // namespace forelink
