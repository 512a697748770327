#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "study/stored_record.h"

namespace forelink {

/// Tells the records of retracted papers. A retraction holds for every record that has the paper's PMID, and
/// for every statement that cites its DOI, even if their dates or titles keep them from being joined.
class RetractedPapers {
 public:
  explicit RetractedPapers(const Database& database) : database_(&database) {}

  [[nodiscard]] bool has(const StoredRecord& record);

 private:
  void load();

  const Database* database_;
  bool is_loaded_ = false;
  /// For each PMID, whether it is certainly one.
  std::unordered_map<std::int64_t, bool> pmids_;
  std::unordered_set<std::uint64_t> dois_;
};

/// Marks the stored records whose titles say that they are retracted, and returns how many had not been.
std::size_t retract_by_titles(const Database& database);

}  // namespace forelink
