#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "forelink/papers.h"
#include "study/identity.h"
#include "study/store.h"
#include "study/stored_record.h"

namespace forelink {

/// Gathers the stored records that may be duplicates, and groups them into papers.
class DuplicateRecords {
 public:
  explicit DuplicateRecords(const Database& database) : database_(&database) {}

  static Identity identity_of(const StoredRecord& record);
  void add(std::int64_t record, const Identity& identity);
  /// Records are numbered in the order in which they were added.
  [[nodiscard]] RecordGroups group() const;
  [[nodiscard]] std::int64_t record_at(std::size_t number) const { return records_[number]; }

 private:
  const Database* database_;
  std::vector<std::int64_t> records_;
  std::vector<Identity> identities_;
};

/// Why a stored record counts as the same paper as another.
struct StoredJoin {
  std::int64_t record = 0;
  std::int64_t same_as = 0;
  JoinedBy reason = JoinedBy::kPmid;
};

/// Returns one join for each record but the first of its paper, by ascending record.
std::vector<StoredJoin> find_joins(const Store& store);
/// The same with the records' names and titles.
std::vector<JoinedRecords> list_joins(const Store& store);

}  // namespace forelink
