#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "study/store.h"
#include "terms/term.h"
#include "terms/term_index.h"

namespace forelink {

/// Whether an entry came with --vocab or with --extra-terms. The values are stored.
enum class Role : std::uint8_t { kVocabulary = 0, kExtra = 1 };

/// All the vocabularies of a study, as one. A spelling's entry depends on them alone, and so not on
/// whether the papers or the vocabulary came first.
class StoredVocabulary {
 public:
  explicit StoredVocabulary(const Store& store) : store_(&store) {}

  /// Adds and replaces entries, and resolves every stored spelling again, in one transaction.
  void add(const std::vector<Term>& entries, Role role);
  /// The row of the entry that a record's term means.
  std::optional<std::int64_t> resolve(std::string_view name, std::string_view id);
  /// The entry that a name, synonym or id means, until the next `add`; null if there is none.
  const Term* find(std::string_view name, std::string_view id = {});
  std::span<const Term> entries(Role role);
  /// Drops what is cached if another program has changed the study.
  void refresh();

 private:
  const TermIndex& index();
  std::optional<std::uint32_t> place_of(std::string_view name, std::string_view id);

  const Store* store_;
  /// The user's extra terms come last.
  std::vector<Term> entries_;
  std::size_t extra_ = 0;
  std::vector<std::int64_t> rows_;
  std::optional<TermIndex> index_;
  std::int64_t outside_changes_ = 0;
  /// The sum of the indexed entries' checksums and row numbers.
  std::int64_t row_sum_ = 0;
};

/// Returns the entries by their rows. Row zero stands for no entry, and is passed over.
std::unordered_map<std::int64_t, Term> read_entries(const Store& store, std::vector<std::int64_t> rows);
/// Counts the entries, without the user's extra terms.
std::size_t vocabulary_size(const Store& store);
/// Returns the names and synonyms of the user's extra terms.
std::set<std::string> extra_names(const Store& store);

/// A hash of the vocabulary, the stop list and the settings.
std::uint64_t hash_term_sources(const Store& store);

std::vector<std::string> stop_list(const Store& store);
void replace_stop_list(const Store& store, const std::vector<std::string>& lines);

}  // namespace forelink
