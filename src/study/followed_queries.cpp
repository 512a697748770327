#include "study/followed_queries.h"

#include <algorithm>

#include "study/stored_record.h"

namespace forelink {

std::vector<FollowedQuery> read_queries(const Store& store) {
  std::vector<FollowedQuery> queries;
  if (!store.has_format(kFormatWithUpdates)) return queries;
  const bool has_days = store.has_format(kFormatWithIdentity);
  for (Statement row(store.database(), "SELECT * FROM queries ORDER BY rowid"); row.next();) {
    row.verify(3);
    queries.push_back({std::string(row.text(0)), row.is_null(1) ? std::nullopt : std::optional(row.count(1)),
                       std::string(row.text(2))});
    if (has_days && !row.is_null(4)) queries.back().checked_on = static_cast<int>(row.number(4));
  }
  return queries;
}

void save_queries(const Store& store, const std::vector<FollowedQuery>& queries) {
  if (queries.empty()) return;
  store.migrate();
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  for (const auto& [query, budget, neighbors, day] : queries) {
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
  Statement(store.database(), "DELETE FROM queries WHERE query = ?").run(query);
  return store.database().changes() > 0;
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
