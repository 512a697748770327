#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "study/store.h"
#include "study/stored_vocabulary.h"

namespace forelink {

/// A term as a record or the dictionary spells it.
struct StoredSpelling {
  std::string name;
  std::string source_id;
  /// The row of its vocabulary entry; zero if it has none.
  std::int64_t entry = 0;
};

/// Returns the spellings indexed by id. Ids begin at 1.
std::vector<StoredSpelling> read_spellings(const Store& store);

/// Gives spellings their ids, and stores the new ones. It remembers them from one transaction to
/// the next, if it is told that the first was written whole. If that commit fails, drop the writer.
class SpellingWriter {
 public:
  SpellingWriter(const Store& store, StoredVocabulary& vocabulary);

  /// Call this at the start of each transaction.
  void begin();
  void committed() { is_committed_ = true; }
  std::uint32_t id_of(const std::string& name, const std::string& source_id);
  /// The same for a name without an id, but zero unless the vocabulary has it.
  std::uint32_t id_in_vocabulary(const std::string& name);

 private:
  template <typename Find>
  std::uint32_t known_or(std::uint64_t hash, Find find);
  std::uint32_t stored_id(const std::string& name, const std::string& source_id);
  const Store* store_;
  const Database* database_;
  StoredVocabulary* vocabulary_;
  Statement find_;
  Statement add_;
  bool is_committed_ = true;
  std::int64_t outside_changes_ = 0;
  /// A cache from the hash of a spelling's name and id to its row. The table is asked on a miss.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> known_;
};

}  // namespace forelink
