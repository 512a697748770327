#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "study/store.h"
#include "terms/term.h"
#include "terms/term_index.h"

namespace forelink {

/// All the vocabularies of a study, as one. A spelling's entry depends on them alone, and so not on
/// whether the papers or the vocabulary came first.
class StoredVocabulary {
 public:
  explicit StoredVocabulary(const Store& store) : store_(&store) {}

  /// Adds and replaces entries, and resolves every stored spelling again, in one transaction.
  void add(const std::vector<Term>& entries);
  /// The row of the entry that a record's term means.
  std::optional<std::int64_t> resolve(std::string_view name, std::string_view id);
  /// The entry that a name, synonym or id means, until the next call; null if there is none.
  const Term* find(std::string_view name);

  /// Drops what is cached if another program has changed the study.
  void refresh();

 private:
  const TermIndex& index();

  const Store* store_;
  std::vector<Term> entries_;
  std::vector<std::int64_t> rows_;
  std::optional<TermIndex> index_;
  std::int64_t outside_changes_ = 0;
};

/// The entries that some spelling resolves to, by row.
std::unordered_map<std::int64_t, Term> entries_in_use(const Store& store);

std::size_t vocabulary_size(const Store& store);

}  // namespace forelink
