#include "study/stored_record.h"

#include <cstring>
#include <tuple>

#include "base/gaps.h"

namespace forelink {
namespace {

auto lean_parts(std::span<const std::byte> bytes) {
  const std::size_t stated = take_number(bytes);
  const std::size_t size = std::min(stated, bytes.size());
  return std::pair(bytes.first(size), bytes.subspan(size));
}

auto columns_of(const StoredRecord& record) {
  return std::tuple(record.id, record.key, static_cast<int>(record.scheme), record.version, record.pmid,
                    record.doi_hash, record.title_hash, record.month, record.retracted, record.flags,
                    record.spellings);
}

}  // namespace

StoredRecord StoredRecord::from(const Statement& row, const Database& database) {
  const StoredRecord record{
      .id = row.number(0),
      .key = row.text(1),
      .scheme = static_cast<IdScheme>(row.count(2)),
      .version = static_cast<int>(row.number(3)),
      .pmid = row.number(4),
      .doi_hash = row.count(5),
      .title_hash = row.count(6),
      .month = row.is_null(7) ? std::nullopt : std::optional(static_cast<Month>(row.number(7))),
      .retracted = row.number(8) != 0,
      .flags = static_cast<unsigned>(row.count(9)),
      .spellings = row.blob(10)};
  // Quicker than `Statement::verify`, which would fetch each value again.
  const auto checksum =
      std::apply([](const auto&... values) { return checksum_of(values...); }, columns_of(record));
  if (checksum != row.number(11) || record.scheme > IdScheme::kOther || record.month.value_or(0) < 0)
    database.fail_damaged("a record has changed");
  return record;
}

void StoredRecord::write(Statement& insert) const {
  std::apply([&](const auto&... values) { insert.run_sealed(values...); }, columns_of(*this));
}

std::vector<std::byte> StoredRecord::pack_lean(std::span<const std::uint32_t> spellings,
                                               std::span<const std::uint32_t> tags) {
  std::vector<std::byte> gaps;
  gaps.reserve(3 * spellings.size());
  append_gaps(spellings, gaps);
  std::vector<std::byte> bytes;
  bytes.reserve(gaps.size() + (3 * tags.size()) + 2);
  append_number(static_cast<std::uint32_t>(gaps.size()), bytes);
  bytes.insert(bytes.end(), gaps.begin(), gaps.end());
  append_gaps(tags, bytes);
  return bytes;
}

void StoredRecord::append_tags(std::vector<std::uint32_t>& out) const {
  if ((flags & kIsLean) != 0) visit_gaps(lean_parts(spellings).second, [&](auto tag) { out.push_back(tag); });
}

void StoredRecord::append_spellings(std::vector<std::uint32_t>& out) const {
  if ((flags & kIsLean) != 0)
    return visit_gaps(lean_parts(spellings).first, [&](auto number) { out.push_back(number); });
  const std::size_t count = spellings.size() / sizeof(out[0]);
  out.resize(out.size() + count);
  if (count > 0) std::memcpy(&out[out.size() - count], spellings.data(), count * sizeof(out[0]));
}

// The count comes from the index of keys, so it can reveal rows that the table has lost.
RecordCursor::RecordCursor(const Database& database)
    : database_(&database),
      query_(database, "SELECT * FROM records ORDER BY id"),
      count_(static_cast<std::size_t>(database.number("SELECT count(*) FROM records"))) {}

bool RecordCursor::next() {
  if (!query_.next()) {
    if (seen_ != count_) database_->fail_damaged("records are missing");
    return false;
  }
  const std::int64_t last = record_.id;
  record_ = StoredRecord::from(query_, *database_);
  if (record_.id <= last) database_->fail_damaged("the records are out of order");
  ++seen_;
  return true;
}

StoredText TextReader::read(std::int64_t record) {
  StoredText text = find_.with(record).next() ? read(StoredRecord::from(find_, *database_)) : StoredText();
  find_.reset();
  return text;
}

StoredText TextReader::read(const StoredRecord& record) {
  if ((record.flags & StoredRecord::kHasText) == 0) return {};
  if ((record.flags & StoredRecord::kIsLean) != 0) return blocks_.read(record.id);
  if (!query_.with(record.id).next()) database_->fail_damaged("a record has lost its text");
  query_.verify(kTextColumns);
  const auto text = [&](int column) { return std::string(query_.text(column)); };
  StoredText found{text(1), text(2), text(3), text(4), text(5)};
  query_.reset();
  return found;
}

}  // namespace forelink
