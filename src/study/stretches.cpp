#include "study/stretches.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"

namespace forelink {
namespace {

constexpr std::int64_t kStretchRecords = 65'536;

}  // namespace

void StretchChanges::add(const StoredRecord& record) {
  Summary& summary = changed_[record.id / kStretchRecords];
  summary.last_month = std::max(summary.last_month, record.month.value_or(0));
  summary.has_loose = summary.has_loose || record.scheme != IdScheme::kPmid ||
                      (record.flags & StoredRecord::kPmidIsCertain) == 0;
}

void StretchChanges::save(const Database& database) {
  Statement write(database,
                  "INSERT INTO stretches VALUES (?1, random(), ?2, ?3) ON CONFLICT (number) DO UPDATE SET "
                  "stamp = random(), last_month = max(last_month, ?2), has_loose = has_loose OR ?3");
  for (const auto& [number, summary] : std::exchange(changed_, {}))
    write.run(number, summary.last_month, summary.has_loose);
}

std::uint64_t stamp_of_records(const Database& database, std::int64_t first, std::int64_t last) {
  Statement query(database, "SELECT group_concat(stamp) FROM stretches WHERE number BETWEEN ? AND ?");
  query.with(first / kStretchRecords, last / kStretchRecords).next();
  return hash_text(query.text(0));
}

bool has_loose_records(const Database& database) {
  return database.number("SELECT max(has_loose) FROM stretches") != 0;
}

}  // namespace forelink
