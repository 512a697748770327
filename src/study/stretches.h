#pragma once

#include <cstdint>
#include <map>

#include "study/stored_record.h"

namespace forelink {

// The table `stretches` sums up each run of 65,536 record ids, so that a vast study need not read its records
// to learn which have changed.

/// Notes the records that one transaction writes or removes.
class StretchChanges {
 public:
  void add(const StoredRecord& record);
  /// Gives each of their stretches a new random stamp.
  void save(const Database& database);

 private:
  struct Summary {
    Month last_month = 0;
    bool has_loose = false;
  };

  std::map<std::int64_t, Summary> changed_;
};

/// Changes whenever a record with an id in this range does, and never returns to an earlier value.
std::uint64_t stamp_of_records(const Database& database, std::int64_t first, std::int64_t last);

/// Whether some record was ever stored without a certain PMID as its key. Only such a one can be a duplicate.
bool has_loose_records(const Database& database);

}  // namespace forelink
