#include "study/notes.h"

#include <algorithm>
#include <utility>

namespace forelink {
namespace {

/// A pair whose terms have since been merged with each other keeps its old spellings.
SavedPair under_current_names(const SavedPair& pair, const CurrentName& name) {
  SavedPair renamed{name(pair.term_a), name(pair.term_b), pair.note};
  return renamed.term_a != renamed.term_b ? renamed : pair;
}

bool is_same_pair(const SavedPair& a, const SavedPair& b) {
  return std::minmax(a.term_a, a.term_b) == std::minmax(b.term_a, b.term_b);
}

/// Returns each stored pair with its row.
std::vector<std::pair<std::int64_t, SavedPair>> shortlist_as_stored(const Store& store) {
  std::vector<std::pair<std::int64_t, SavedPair>> rows;
  for (Statement query(store.database(), "SELECT *, rowid FROM shortlist ORDER BY rowid"); query.next();) {
    query.verify(3);
    rows.emplace_back(query.number(4), SavedPair{std::string(query.text(0)), std::string(query.text(1)),
                                                 std::string(query.text(2))});
  }
  return rows;
}

/// Deletes the rows that stand for the pair, and returns them.
std::vector<std::pair<std::int64_t, SavedPair>> take_rows_of(const Store& store, const SavedPair& pair,
                                                             const CurrentName& name) {
  const SavedPair wanted = under_current_names(pair, name);
  auto rows = shortlist_as_stored(store);
  std::erase_if(
      rows, [&](const auto& row) { return !is_same_pair(under_current_names(row.second, name), wanted); });
  for (const auto& row : rows)
    Statement(store.database(), "DELETE FROM shortlist WHERE rowid = ?").run(row.first);
  return rows;
}

}  // namespace

std::vector<SavedPair> read_shortlist(const Store& store, const CurrentName& name) {
  std::vector<SavedPair> pairs;
  for (const auto& row : shortlist_as_stored(store)) {
    SavedPair pair = under_current_names(row.second, name);
    const auto same =
        std::ranges::find_if(pairs, [&](const SavedPair& each) { return is_same_pair(each, pair); });
    if (same == pairs.end()) {
      pairs.push_back(std::move(pair));
    } else if (!pair.note.empty() && pair.note != same->note) {
      same->note += (same->note.empty() ? "" : "\n") + pair.note;
    }
  }
  return pairs;
}

void save_pair(const Store& store, const SavedPair& pair, const CurrentName& name) {
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  // The pair keeps its place, and the way in which it was first named.
  const auto old = take_rows_of(store, pair, name);
  const auto row = old.empty() ? std::nullopt : std::optional(old[0].first);
  const SavedPair& named = old.empty() ? pair : old[0].second;
  Statement(store.database(),
            "INSERT INTO shortlist (rowid, term_a, term_b, note, checksum) VALUES (?, ?, ?, ?, ?)")
      .run(row, named.term_a, named.term_b, pair.note, checksum_of(named.term_a, named.term_b, pair.note));
  transaction.commit();
}

bool remove_pair(const Store& store, const TermPair& pair, const CurrentName& name) {
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  const bool was_there = !take_rows_of(store, {pair.a, pair.b, ""}, name).empty();
  transaction.commit();
  return was_there;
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
