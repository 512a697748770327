#include "study/notes.h"

namespace forelink {
namespace {

const std::string kThisPair = "((term_a = ?1 AND term_b = ?2) OR (term_a = ?2 AND term_b = ?1))";

}  // namespace

std::vector<SavedPair> read_shortlist(const Store& store) {
  std::vector<SavedPair> pairs;
  for (Statement query(store.database(), "SELECT term_a, term_b, note FROM shortlist ORDER BY rowid");
       query.next();)
    pairs.push_back({std::string(query.text(0)), std::string(query.text(1)), std::string(query.text(2))});
  return pairs;
}

void save_pair(const Store& store, const SavedPair& pair) {
  const Database& database = store.database();
  Transaction transaction(database, Transaction::Mode::kWrite);
  Statement(database, "UPDATE shortlist SET note = ?3 WHERE " + kThisPair)
      .run(pair.term_a, pair.term_b, pair.note);
  if (database.changes() == 0)
    Statement(database, "INSERT INTO shortlist VALUES (?, ?, ?)").run(pair.term_a, pair.term_b, pair.note);
  transaction.commit();
}

bool remove_pair(const Store& store, const TermPair& pair) {
  Statement(store.database(), "DELETE FROM shortlist WHERE " + kThisPair).run(pair.a, pair.b);
  return store.database().changes() > 0;
}

std::optional<std::size_t> cached_count(const Store& store, const std::string& search) {
  Statement query(
      store.database(),
      "SELECT papers FROM pubmed_counts WHERE search = ? AND asked > unixepoch('now', '-30 days')");
  return query.with(search).next() ? std::optional(query.count(0)) : std::nullopt;
}

void cache_count(const Store& store, const std::string& search, std::size_t papers) {
  Statement(store.database(), "REPLACE INTO pubmed_counts VALUES (?, ?, unixepoch())").run(search, papers);
}

}  // namespace forelink
