#include "study/spellings.h"

#include <utility>

#include <algorithm>
#include "base/hash.h"

namespace forelink {

std::vector<StoredSpelling> read_spellings(const Store& store) {
  std::vector<StoredSpelling> spellings(1);
  Statement query(store.database(), "SELECT name, source_id, entry, checksum, id FROM spellings ORDER BY id");
  while (query.next()) {
    query.verify(3);
    if (query.count(4) != spellings.size())
      store.database().fail_damaged("the terms are not numbered in order");
    spellings.push_back({std::string(query.text(0)), std::string(query.text(1)), query.number(2)});
  }
  return spellings;
}

SpellingWriter::SpellingWriter(const Store& store, StoredVocabulary& vocabulary)
    : store_(&store),
      database_(&store.database()),
      vocabulary_(&vocabulary),
      find_(*database_, "SELECT id FROM spellings WHERE name = ? AND source_id = ?"),
      add_(*database_, "INSERT INTO spellings (name, source_id, entry, checksum) VALUES (?, ?, ?, ?)"),
      known_(std::size_t{1} << (store.settings().is_lean ? 21U : 18U)) {}

void SpellingWriter::begin() {
  vocabulary_->refresh();
  const std::int64_t changes = store_->outside_changes();
  if (!is_committed_ || changes != outside_changes_) std::ranges::fill(known_, std::pair(0, 0));
  outside_changes_ = changes;
  is_committed_ = false;
}

template <typename Find>
std::uint32_t SpellingWriter::known_or(std::uint64_t hash, Find find) {
  auto& known = known_[hash & (known_.size() - 1)];
  if (known.first != hash) known = {hash, find()};
  return known.second;
}

std::uint32_t SpellingWriter::stored_id(const std::string& name, const std::string& source_id) {
  const bool stored = find_.with(name, source_id).next();
  if (!stored) add_.run_sealed(name, source_id, vocabulary_->resolve(name, source_id));
  const auto id = static_cast<std::uint32_t>(stored ? find_.number(0) : database_->last_row_id());
  find_.reset();
  return id;
}

std::uint32_t SpellingWriter::id_of(const std::string& name, const std::string& source_id) {
  return known_or(hash_text(name, hash_text(source_id)), [&] { return stored_id(name, source_id); });
}

std::uint32_t SpellingWriter::id_in_vocabulary(const std::string& name) {
  return known_or(hash_text(name, 1),
                  [&] { return vocabulary_->resolve(name, "") ? stored_id(name, "") : 0; });
}

}  // namespace forelink
