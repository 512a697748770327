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

/// This file has the PMIDs that the query matched when it was last fetched, one on each line.
std::filesystem::path topic_file(const std::filesystem::path& folder, const std::string& query) {
  return folder / fmt::format(".forelink-topic-{:016x}", hash_text(query));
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
    std::ifstream topic(topic_file(folder, fields[0]));
    for (Pmid pmid = 0; topic >> pmid;) queries.back().papers.push_back(pmid);
    std::ranges::sort(queries.back().papers);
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
  SafeFile(topic_file(options.folder, query)).commit(fmt::format("{}\n", fmt::join(matches, "\n")));
  SafeFile file(options.folder / kQueryFile);
  for (const FollowedQuery& each : queries) {
    file.stream() << each.query;
    if (each.budget) file.stream() << '\t' << *each.budget;
    if (each.checked_on) file.stream() << '\t' << kDayLabel << *each.checked_on;
    file.stream() << '\n';
  }
  file.commit();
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
