#include "study/record_joins.h"

#include <algorithm>

#include "base/hash.h"
#include "read/statements.h"
#include "study/duplicate_filter.h"
#include "study/stored_statements.h"

namespace forelink {

Identity DuplicateRecords::identity_of(const StoredRecord& record) {
  return {hash_text(record.key),
          static_cast<std::uint64_t>(record.pmid),
          record.doi_hash,
          record.title_hash,
          record.scheme,
          (record.flags & StoredRecord::kPmidIsCertain) == 0,
          !trial_number(record.key).empty(),
          source_in_key(record.key).has_value(),
          static_cast<std::int16_t>(year_of(record.month.value_or(0)))};
}

void DuplicateRecords::add(std::int64_t record, const Identity& identity) {
  records_.push_back(record);
  identities_.push_back(identity);
}

RecordGroups DuplicateRecords::group() const {
  TextReader texts(*database_);
  return group_records(identities_, [&](std::size_t number) { return texts.read(records_[number]).title; });
}

std::vector<StoredJoin> find_joins(const Store& store) {
  const Transaction snapshot(store.database(), Transaction::Mode::kRead);
  const DuplicateFilter filter(store.database());
  DuplicateRecords duplicates(store.database());
  for (RecordCursor cursor(store.database()); cursor.next();) {
    const Identity identity = DuplicateRecords::identity_of(cursor.record());
    if (filter.may_have_duplicate(identity)) duplicates.add(cursor.record().id, identity);
  }
  const RecordGroups groups = duplicates.group();
  std::vector<std::vector<std::pair<std::uint32_t, JoinedBy>>> partners(groups.roots.size());
  for (const auto& [a, b, reason] : groups.joins) {
    partners[a].emplace_back(b, reason);
    partners[b].emplace_back(a, reason);
  }
  // A paper's joins form a tree, which is walked from its first record.
  std::vector<StoredJoin> joins;
  std::vector<bool> is_seen(partners.size());
  for (std::uint32_t first = 0; first < partners.size(); ++first) {
    for (std::vector open(is_seen[first] ? 0 : 1, first); !open.empty();) {
      const std::uint32_t from = open.back();
      open.pop_back();
      is_seen[from] = true;
      for (const auto& [to, reason] : partners[from]) {
        if (is_seen[to]) continue;
        joins.push_back({duplicates.record_at(to), duplicates.record_at(from), reason});
        open.push_back(to);
      }
    }
  }
  std::ranges::sort(joins, {}, &StoredJoin::record);
  return joins;
}

std::vector<JoinedRecords> list_joins(const Store& store) {
  const Transaction snapshot(store.database(), Transaction::Mode::kRead);
  Statement query(store.database(), "SELECT * FROM records WHERE id = ?");
  TextReader texts(store.database());
  const auto describe_record = [&](std::int64_t id, std::string& name, std::string& title) {
    query.with(id).next();
    const StoredRecord record = StoredRecord::from(query, store.database());
    const StoredText text = texts.read(record);
    name = record.key;
    title = text.title;
    if (!name.starts_with('#')) return;
    // The key is "#", the source, "-", and the PMID or DOI; without those it is a hash.
    const std::string own = record.pmid != 0 ? std::to_string(record.pmid) : text.doi;
    const auto at = own.empty() ? std::string::npos : name.find("-" + own);
    name = at == std::string::npos ? "a record without a PMID or DOI" : name.substr(1, at - 1) + " " + own;
  };
  std::vector<JoinedRecords> joins;
  for (const StoredJoin& join : find_joins(store)) {
    JoinedRecords& each = joins.emplace_back();
    describe_record(join.record, each.record, each.title);
    describe_record(join.same_as, each.same_as, each.same_as_title);
    each.joined_by = name_of(join.reason);
  }
  return joins;
}

}  // namespace forelink
