#include "study/stored_vocabulary.h"

#include <fmt/format.h>

#include "base/text.h"
#include "terms/vocabulary.h"

namespace forelink {
namespace {

constexpr std::string_view kFields =
    "id, name, description, synonyms, tree_numbers, kinds, semantic_types, actions";

/// From a row of `entry` and `kFields`.
Term entry_from(const Statement& row) {
  const auto list = [&](int column) { return split(row.text(column), '\n'); };
  return {.name = std::string(row.text(2)),
          .id = std::string(row.text(1)),
          .synonyms = list(4),
          .description = std::string(row.text(3)),
          .tree_numbers = list(5),
          .kinds = list(6),
          .semantic_types = list(7),
          .actions = list(8)};
}

}  // namespace

void StoredVocabulary::add(const std::vector<Term>& entries) {
  const Database& database = store_->database();
  Transaction transaction(database, Transaction::Mode::kWrite);
  Statement insert(
      database,
      fmt::format("INSERT OR REPLACE INTO vocabulary (key, {}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", kFields));
  for (const Term& entry : entries) {
    const auto list = [](const std::vector<std::string>& items) { return join(items, "\n"); };
    insert.run(vocabulary_key(entry), entry.id, entry.name, entry.description, list(entry.synonyms),
               list(entry.tree_numbers), list(entry.kinds), list(entry.semantic_types), list(entry.actions));
  }
  index_.reset();
  Statement update(database, "UPDATE spellings SET entry = ? WHERE id = ?");
  for (Statement spellings(database, "SELECT id, name, source_id FROM spellings"); spellings.next();) {
    update.run(resolve(spellings.text(1), spellings.text(2)), spellings.number(0));
  }
  transaction.commit();
}

const TermIndex& StoredVocabulary::index() {
  if (!index_) {
    entries_.clear();
    rows_.clear();
    Statement query(store_->database(),
                    fmt::format("SELECT entry, {} FROM vocabulary ORDER BY key", kFields));
    while (query.next()) {
      rows_.push_back(query.number(0));
      entries_.push_back(entry_from(query));
    }
    index_.emplace(entries_);
    outside_changes_ = store_->outside_changes();
  }
  return *index_;
}

const Term* StoredVocabulary::find(std::string_view name) {
  const auto found = index().resolve(name, {});
  return found ? &entries_[*found] : nullptr;
}

std::optional<std::int64_t> StoredVocabulary::resolve(std::string_view name, std::string_view id) {
  const auto found = index().resolve(name, id);
  return found ? std::optional(rows_[*found]) : std::nullopt;
}

void StoredVocabulary::refresh() {
  if (store_->outside_changes() != outside_changes_) index_.reset();
}

std::unordered_map<std::int64_t, Term> entries_in_use(const Store& store) {
  std::unordered_map<std::int64_t, Term> entries;
  Statement query(
      store.database(),
      fmt::format("SELECT entry, {} FROM vocabulary WHERE entry IN (SELECT entry FROM spellings)", kFields));
  while (query.next()) entries.emplace(query.number(0), entry_from(query));
  return entries;
}

std::size_t vocabulary_size(const Store& store) {
  return static_cast<std::size_t>(store.database().number("SELECT count(*) FROM vocabulary"));
}

}  // namespace forelink
