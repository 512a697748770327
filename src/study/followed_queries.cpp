#include "study/followed_queries.h"

#include <algorithm>
#include <utility>

#include "study/stored_record.h"

namespace forelink {
namespace {

/// Adds the PMIDs that the study has for the query to those that it holds.
void add_stored_papers(const Store& store, FollowedQuery& query) {
  if (!store.has_format(kFormatWithTopics)) return;
  Statement row(store.database(), "SELECT * FROM topics WHERE query = ?");
  if (!row.with(query.query).next()) return;
  row.verify(3);
  for (const auto& [column, pmids] : {std::pair(1, &query.papers), {2, &query.neighbor_papers}}) {
    std::vector<std::uint32_t> stored;
    row.append_blob(column, stored);
    const auto given = std::exchange(*pmids, {});
    std::ranges::set_union(stored, given, std::back_inserter(*pmids));
  }
}

}  // namespace

std::vector<FollowedQuery> read_queries(const Store& store) {
  std::vector<FollowedQuery> queries;
  if (!store.has_format(kFormatWithUpdates)) return queries;
  const bool has_days = store.has_format(kFormatWithIdentity);
  for (Statement row(store.database(), "SELECT * FROM queries ORDER BY rowid"); row.next();) {
    row.verify(3);
    queries.push_back({std::string(row.text(0)), row.is_null(1) ? std::nullopt : std::optional(row.count(1)),
                       std::string(row.text(2))});
    if (has_days && !row.is_null(4)) queries.back().checked_on = static_cast<int>(row.number(4));
    add_stored_papers(store, queries.back());
  }
  return queries;
}

void save_queries(const Store& store, const std::vector<FollowedQuery>& queries) {
  if (queries.empty()) return;
  store.migrate();
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  for (FollowedQuery each : queries) {
    add_stored_papers(store, each);
    const auto& [query, budget, neighbors, day, papers, neighbor_papers] = each;
    if (!papers.empty())
      Statement(store.database(), "REPLACE INTO topics VALUES (?, ?, ?, ?)")
          .run_sealed(query, std::as_bytes(std::span(papers)), std::as_bytes(std::span(neighbor_papers)));
    Statement(store.database(),
              "INSERT INTO queries VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (query) "
              "DO UPDATE SET budget = ?2, neighbors = ?3, checksum = ?4, checked_on = min(checked_on, ?5)")
        .run(query, budget, neighbors, checksum_of(query, budget, neighbors), day);
  }
  transaction.commit();
}

void save_fetched_query(const Store& store, const FollowedQuery& query) {
  save_queries(store, {query});
  Statement(store.database(), "UPDATE queries SET checked_on = ? WHERE query = ?")
      .run(query.checked_on, query.query);
}

void copy_queries(const Store& source, const Store& target) {
  const auto own = read_queries(target);
  auto queries = read_queries(source);
  for (FollowedQuery& each : queries) {
    const auto same = std::ranges::find(own, each.query, &FollowedQuery::query);
    if (same != own.end() && same->budget)
      std::tie(each.budget, each.neighbor_list) = std::tie(same->budget, same->neighbor_list);
  }
  save_queries(target, queries);
}

bool remove_query(const Store& store, const std::string& query) {
  if (!store.has_format(kFormatWithUpdates)) return false;
  if (store.has_format(kFormatWithTopics))
    Statement(store.database(), "DELETE FROM topics WHERE query = ?").run(query);
  Statement(store.database(), "DELETE FROM queries WHERE query = ?").run(query);
  return store.database().changes() > 0;
}

std::vector<std::uint32_t> records_with_pmids(const Store& store, std::span<const std::uint32_t> pmids) {
  const Transaction snapshot(store.database(), Transaction::Mode::kRead);
  Statement find(store.database(), "SELECT id FROM records WHERE key = ?");
  std::vector<std::uint32_t> records;
  for (const auto pmid : pmids) {
    const std::string key = std::to_string(pmid);
    if (find.with(key).next()) records.push_back(static_cast<std::uint32_t>(find.number(0)));
    find.reset();
  }
  std::ranges::sort(records);
  return records;
}

KnownPapers known_papers(const Store& store) {
  KnownPapers known;
  for (RecordCursor cursor(store.database()); cursor.next();) {
    const StoredRecord& record = cursor.record();
    if (record.pmid == 0) continue;
    known.pmids.insert(static_cast<Pmid>(record.pmid));
    if ((record.flags & StoredRecord::kPmidIsCertain) != 0)
      known.certain.insert(static_cast<Pmid>(record.pmid));
  }
  return known;
}

}  // namespace forelink
