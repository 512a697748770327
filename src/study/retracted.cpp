#include "study/retracted.h"

#include <vector>

#include "read/retractions.h"
#include "study/stored_statements.h"

namespace forelink {

void RetractedPapers::load() {
  for (Statement query(*database_, "SELECT * FROM records WHERE retracted"); query.next();) {
    const StoredRecord record = StoredRecord::from(query, *database_);
    if (record.pmid != 0) pmids_[record.pmid] |= (record.flags & StoredRecord::kPmidIsCertain) != 0;
    if (record.doi_hash != 0) dois_.insert(record.doi_hash);
  }
  is_loaded_ = true;
}

bool RetractedPapers::has(const StoredRecord& record) {
  // A record whose key is its PMID is the one that a retraction replaces, so most studies need no list.
  if (record.retracted || record.scheme == IdScheme::kPmid || (record.pmid == 0 && record.doi_hash == 0))
    return record.retracted;
  if (!is_loaded_) load();
  const auto found = pmids_.find(record.pmid);
  if (source_in_key(record.key)) return found != pmids_.end() || dois_.contains(record.doi_hash);
  return found != pmids_.end() && found->second && (record.flags & StoredRecord::kPmidIsCertain) != 0;
}

std::size_t retract_by_titles(const Database& database) {
  std::vector<std::int64_t> ids;
  for (Statement text(database, "SELECT record, title FROM texts"); text.next();) {
    if (retraction_in(text.text(1), {}) != LeftOut::kNo) ids.push_back(text.number(0));
  }
  std::size_t changed = 0;
  Statement find(database, "SELECT * FROM records WHERE id = ? AND NOT retracted");
  Statement change(database, "UPDATE records SET retracted = ?9, checksum = ?12 WHERE id = ?1");
  for (const std::int64_t id : ids) {
    if (!find.with(id).next()) continue;
    StoredRecord record = StoredRecord::from(find, database);
    record.retracted = true;
    record.write(change);
    ++changed;
  }
  return changed;
}

}  // namespace forelink
