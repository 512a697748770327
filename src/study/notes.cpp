#include "study/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "study/stored_statements.h"
#include "terms/relation_names.h"

namespace forelink {
namespace {

/// A stored pair, with its row.
using PairRow = std::pair<std::optional<std::int64_t>, SavedPair>;

/// A pair whose terms have since been merged with each other keeps its old spellings.
SavedPair under_current_names(const SavedPair& pair, const CurrentName& name) {
  SavedPair renamed{name(pair.term_a), name(pair.term_b), pair.note, pair.relation};
  return renamed.term_a != renamed.term_b ? renamed : pair;
}

std::string table_of(PairList list) {
  return list == PairList::kShortlist ? "shortlist" : "set_aside";
}

std::int32_t checksum_of_pair(const SavedPair& pair) {
  const auto& [a, b, note, relation] = pair;
  return relation.empty() ? checksum_of(a, b, note) : checksum_of(a, b, note, relation);
}

std::vector<PairRow> pairs_as_stored(const Store& store, PairList list) {
  std::vector<PairRow> rows;
  if (list == PairList::kSetAside && !store.has_format(kFormatWithUpdates)) return rows;
  Statement query(store.database(),
                  fmt::format("SELECT term_a, term_b, note, {}, checksum, rowid FROM {} ORDER BY rowid",
                              store.has_format(kFormatWithIdentity) ? "relation" : "''", table_of(list)));
  const auto text = [&](int column) { return std::string(query.text(column)); };
  while (query.next()) {
    rows.emplace_back(query.number(5), SavedPair{text(0), text(1), text(2), text(3)});
    if (checksum_of_pair(rows.back().second) != query.number(4))
      store.database().fail_damaged("a row has changed");
  }
  return rows;
}

void write_pair_row(const Store& store, PairList list, const PairRow& row) {
  const auto& [a, b, note, relation] = row.second;
  Statement(store.database(),
            "REPLACE INTO " + table_of(list) +
                " (rowid, term_a, term_b, note, relation, checksum) VALUES (?, ?, ?, ?, ?, ?)")
      .run(row.first, a, b, note, relation, checksum_of_pair(row.second));
}

/// Deletes the rows that stand for the pair, and returns them.
std::vector<PairRow> take_rows_of(const Store& store, PairList list, const SavedPair& pair,
                                  const CurrentName& name) {
  const PairKey wanted = key_of_pair(under_current_names(pair, name));
  auto rows = pairs_as_stored(store, list);
  std::erase_if(
      rows, [&](const PairRow& row) { return key_of_pair(under_current_names(row.second, name)) != wanted; });
  for (const auto& row : rows)
    Statement(store.database(), "DELETE FROM " + table_of(list) + " WHERE rowid = ?").run(row.first);
  return rows;
}

void append_note(const std::string& more, std::string& note) {
  if (!more.empty() && ("\n" + note + "\n").find("\n" + more + "\n") == std::string::npos)
    note += (note.empty() ? "" : "\n") + more;
}

}  // namespace

bool SavedPair::holds_for(const std::string& forecast_relation) const {
  return relation.empty() || relation_key(relation) == relation_key(forecast_relation);
}

bool SavedPair::is_directed() const {
  return !relation.empty() && !is_symmetric_relation(relation);
}

PairKey key_of_pair(const SavedPair& pair) {
  const bool keeps_order = pair.term_a < pair.term_b || pair.is_directed();
  return {keeps_order ? pair.term_a : pair.term_b, keeps_order ? pair.term_b : pair.term_a,
          relation_key(pair.relation)};
}

std::vector<SavedPair> read_pair_list(const Store& store, PairList list, const CurrentName& name) {
  std::vector<SavedPair> pairs;
  std::map<PairKey, std::size_t> places;
  for (const auto& row : pairs_as_stored(store, list)) {
    SavedPair pair = under_current_names(row.second, name);
    const auto [place, is_first] = places.emplace(key_of_pair(pair), pairs.size());
    if (is_first) {
      pairs.push_back(std::move(pair));
    } else if (list == PairList::kShortlist) {
      append_note(pair.note, pairs[place->second].note);
    }
  }
  return pairs;
}

void save_pair(const Store& store, PairList list, const SavedPair& pair, const CurrentName& name) {
  store.migrate();
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  // The pair keeps its place, and the way in which it was first named.
  const auto old = take_rows_of(store, list, pair, name);
  PairRow row = old.empty() ? PairRow{std::nullopt, pair} : old[0];
  row.second.note = pair.note;
  write_pair_row(store, list, row);
  transaction.commit();
}

bool remove_pair(const Store& store, PairList list, const SavedPair& pair, const CurrentName& name) {
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  const auto rows = take_rows_of(store, list, pair, name);
  if (rows.empty() || (!pair.note.empty() && rows[0].second.note != pair.note)) return false;
  transaction.commit();
  return true;
}

void copy_pair_lists(const Store& source, const Store& target) {
  for (const PairList list : {PairList::kShortlist, PairList::kSetAside}) {
    std::map<PairKey, PairRow> own;
    for (const PairRow& row : pairs_as_stored(target, list)) own.emplace(key_of_pair(row.second), row);
    for (const SavedPair& pair : read_pair_list(source, list, std::identity())) {
      const auto [found, is_new] = own.emplace(key_of_pair(pair), PairRow{std::nullopt, pair});
      if (!is_new && list == PairList::kShortlist) append_note(pair.note, found->second.second.note);
      write_pair_row(target, list, found->second);
    }
  }
}

std::string given_id(const Store& store, std::uint32_t record) {
  Statement query(store.database(), "SELECT key FROM records WHERE id = ?");
  const std::string_view key = query.with(record).next() ? query.text(0) : "";
  // The keys that Forelink makes up begin with "#".
  return std::string(source_in_key(key).value_or(key.starts_with('#') ? "" : key));
}

std::string read_note(const Store& store, const std::string& name) {
  if (!store.has_format(kFormatWithTopics)) return "";
  Statement query(store.database(), "SELECT * FROM notes WHERE name = ?");
  if (!query.with(name).next()) return "";
  query.verify(2);
  return std::string(query.text(1));
}

void save_note(const Store& store, const std::string& name, const std::string& text) {
  if (text == read_note(store, name)) return;
  store.migrate();
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  Statement(store.database(), "REPLACE INTO notes VALUES (?, ?, ?)").run_sealed(name, text);
  transaction.commit();
}

}  // namespace forelink
