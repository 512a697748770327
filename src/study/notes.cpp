#include "study/notes.h"

namespace forelink {
namespace {

const std::string kThisPair = "((term_a = ?1 AND term_b = ?2) OR (term_a = ?2 AND term_b = ?1))";

}  // namespace

std::vector<SavedPair> read_shortlist(const Store& store) {
  std::vector<SavedPair> pairs;
  for (Statement query(store.database(), "SELECT * FROM shortlist ORDER BY rowid"); query.next();) {
    query.verify(3);
    pairs.push_back({std::string(query.text(0)), std::string(query.text(1)), std::string(query.text(2))});
  }
  return pairs;
}

void save_pair(const Store& store, const SavedPair& pair) {
  const Database& database = store.database();
  Transaction transaction(database, Transaction::Mode::kWrite);
  // The pair keeps its place, and the order in which it was first named.
  Statement old(database, "SELECT term_a, rowid FROM shortlist WHERE " + kThisPair);
  const auto row = old.with(pair.term_a, pair.term_b).next() ? std::optional(old.number(1)) : std::nullopt;
  const bool is_turned = row && old.text(0) != pair.term_a;
  old.reset();
  const auto& a = is_turned ? pair.term_b : pair.term_a;
  const auto& b = is_turned ? pair.term_a : pair.term_b;
  Statement(database, "REPLACE INTO shortlist (rowid, term_a, term_b, note, checksum) VALUES (?, ?, ?, ?, ?)")
      .run(row, a, b, pair.note, checksum_of(a, b, pair.note));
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
