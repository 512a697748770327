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
      add_(*database_, "INSERT INTO spellings (name, source_id, entry, checksum) VALUES (?, ?, ?, ?)") {}

void SpellingWriter::begin() {
  vocabulary_->refresh();
  const std::int64_t changes = store_->outside_changes();
  if (!is_committed_ || changes != outside_changes_) std::ranges::fill(known_, std::pair(0, 0));
  outside_changes_ = changes;
  is_committed_ = false;
}

std::uint32_t SpellingWriter::id_of(const std::string& name, const std::string& source_id) {
  const std::uint64_t hash = hash_text(name, hash_text(source_id));
  auto& [known_hash, id] = known_[hash % (std::size_t{1} << kKnownBits)];
  if (std::exchange(known_hash, hash) == hash) return id;
  const bool stored = find_.with(name, source_id).next();
  if (!stored) add_.run_sealed(name, source_id, vocabulary_->resolve(name, source_id));
  id = static_cast<std::uint32_t>(stored ? find_.number(0) : database_->last_row_id());
  find_.reset();
  return id;
}

}  // namespace forelink
