#include "study/stored_vocabulary.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "terms/gene_names.h"
#include "terms/kinds.h"
#include "terms/vocabulary.h"

namespace forelink {
namespace {

/// The checksum covers the columns before it.
constexpr std::string_view kFields =
    "key, id, name, description, synonyms, tree_numbers, kinds, semantic_types, actions, vector, role, "
    "checksum";
constexpr int kRoleColumn = 10;
constexpr int kKindsColumn = 6;

/// Reads a row that begins with `kFields`. An entry without stated kinds gets its `inferred_kinds`.
Term entry_from(const Statement& row) {
  row.verify(kRoleColumn + 1);
  const auto list = [&](int column) { return split(row.text(column), '\n'); };
  Term entry{.name = std::string(row.text(2)),
             .id = std::string(row.text(1)),
             .synonyms = list(4),
             .description = std::string(row.text(3)),
             .tree_numbers = list(5),
             .kinds = list(kKindsColumn),
             .semantic_types = list(7),
             .actions = list(8)};
  row.append_blob(9, entry.vector);
  if (entry.kinds.empty()) entry.kinds = inferred_kinds(entry);
  return entry;
}

/// Stated kinds are stored after an empty line. Older studies lack that mark and hold inferred kinds too, so
/// there a kind counts as stated if inference would not have given it.
bool has_stated_kinds(const Statement& row, const Term& entry) {
  return row.text(kKindsColumn).starts_with('\n') || entry.kinds != inferred_kinds(entry);
}

}  // namespace

void StoredVocabulary::add(const std::vector<Term>& entries, Role role) {
  const Database& database = store_->database();
  Transaction transaction(database, Transaction::Mode::kWrite);
  Statement insert(
      database,
      fmt::format("INSERT OR REPLACE INTO vocabulary ({}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  kFields));
  for (const Term& entry : entries) {
    const auto list = [](const std::vector<std::string>& items) { return join(items, "\n"); };
    // An extra term adds to an entry, and never replaces it.
    insert.run_sealed((role == Role::kExtra ? "\n" : "") + vocabulary_key(entry), entry.id, entry.name,
                      entry.description, list(entry.synonyms), list(entry.tree_numbers),
                      (entry.kinds.empty() ? "" : "\n") + list(entry.kinds), list(entry.semantic_types),
                      list(entry.actions), std::as_bytes(std::span(entry.vector)), static_cast<int>(role));
  }
  index_.reset();
  Statement update(database, "UPDATE spellings SET entry = ?, checksum = ? WHERE id = ?");
  for (Statement query(database, "SELECT name, source_id, entry, checksum, id FROM spellings");
       query.next();) {
    query.verify(3);
    const auto entry = resolve(query.text(0), query.text(1));
    update.run(entry, checksum_of(query.text(0), query.text(1), entry), query.number(4));
  }
  store_->set_tags_current(false);
  transaction.commit();
}

const TermIndex& StoredVocabulary::index() {
  if (!index_) {
    entries_.clear();
    rows_.clear();
    extra_ = 0;
    row_sum_ = 0;
    Statement query(store_->database(),
                    fmt::format("SELECT {}, entry FROM vocabulary ORDER BY role, key", kFields));
    while (query.next()) {
      rows_.push_back(query.number(kRoleColumn + 2));
      row_sum_ += query.number(kRoleColumn + 1) + rows_.back();
      entries_.push_back(entry_from(query));
      extra_ += query.count(kRoleColumn) != 0 ? 1 : 0;
    }
    index_.emplace(entries_);
    outside_changes_ = store_->outside_changes();
  }
  return *index_;
}

std::optional<std::uint32_t> StoredVocabulary::place_of(std::string_view name, std::string_view id) {
  const auto found = index().resolve(name, id);
  // The gene CAT is not the heading Cats, though that has the synonym "Cat".
  if (found && !entries_[*found].tree_numbers.empty() && entries_[*found].id != id &&
      bundled_gene(name, id) != nullptr)
    return std::nullopt;
  return found;
}

const Term* StoredVocabulary::find(std::string_view name, std::string_view id) {
  const auto found = place_of(name, id);
  return found ? &entries_[*found] : nullptr;
}

std::optional<std::int64_t> StoredVocabulary::resolve(std::string_view name, std::string_view id) {
  const auto found = place_of(name, id);
  return found ? std::optional(rows_[*found]) : std::nullopt;
}

std::span<const Term> StoredVocabulary::entries(Role role) {
  index();
  return role == Role::kExtra ? std::span(entries_).last(extra_)
                              : std::span(entries_).first(entries_.size() - extra_);
}

void StoredVocabulary::refresh() {
  const std::int64_t changes = store_->outside_changes();
  if (!index_ || std::exchange(outside_changes_, changes) == changes) return;
  // A switch to the log counts as a change too, and most changes leave the vocabulary alone.
  if (store_->database().number("SELECT sum(checksum + entry) FROM vocabulary") != row_sum_) index_.reset();
}

std::unordered_map<std::int64_t, Term> read_entries(const Store& store, std::vector<std::int64_t> rows) {
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  std::unordered_map<std::int64_t, Term> entries;
  Statement query(store.database(), fmt::format("SELECT {} FROM vocabulary WHERE entry = ?", kFields));
  Statement tree(store.database(), fmt::format("SELECT {} FROM vocabulary WHERE key = ?", kFields));
  for (const auto row : rows) {
    if (row == 0) continue;
    if (!query.with(row).next()) store.database().fail_damaged("a term has lost its vocabulary entry");
    Term& entry = entries.emplace(row, entry_from(query)).first->second;
    for (const auto& action : entry.actions) {
      if (tree.with(action).next())
        std::ranges::copy(entry_from(tree).tree_numbers, std::back_inserter(entry.class_numbers));
    }
    if (!has_stated_kinds(query, entry)) entry.kinds = kinds_of_entry(entry);
  }
  return entries;
}

std::size_t vocabulary_size(const Store& store) {
  return static_cast<std::size_t>(store.database().number("SELECT count(*) FROM vocabulary WHERE role = 0"));
}

std::set<std::string> extra_names(const Store& store) {
  std::set<std::string> names;
  // Their keys begin with a line break, so the index finds them.
  for (Statement query(
           store.database(),
           fmt::format("SELECT {} FROM vocabulary WHERE key >= char(10) AND key < char(11)", kFields));
       query.next();) {
    const Term entry = entry_from(query);
    names.insert(entry.name);
    names.insert(entry.synonyms.begin(), entry.synonyms.end());
  }
  return names;
}

std::uint64_t hash_term_sources(const Store& store) {
  const StudySettings settings = store.settings();
  return hash_text(fmt::format("{} {} {} {}", store.database().number("SELECT sum(checksum) FROM vocabulary"),
                               store.database().number("SELECT sum(checksum) FROM stop_list"),
                               name_of(settings.terms_from), settings.max_terms));
}

std::vector<std::string> stop_list(const Store& store) {
  std::vector<std::string> lines;
  for (Statement query(store.database(), "SELECT * FROM stop_list ORDER BY line"); query.next();) {
    query.verify(1);
    lines.emplace_back(query.text(0));
  }
  return lines;
}

void replace_stop_list(const Store& store, const std::vector<std::string>& lines) {
  Transaction transaction(store.database(), Transaction::Mode::kWrite);
  store.database().execute("DELETE FROM stop_list");
  Statement insert(store.database(), "REPLACE INTO stop_list VALUES (?, ?)");
  for (const auto& line : lines) insert.run_sealed(line);
  store.set_tags_current(false);
  transaction.commit();
}

}  // namespace forelink
