#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "forelink/dates.h"
#include "study/database.h"
#include "study/identity.h"
#include "study/text_blocks.h"

// The rows of the tables `records` and `texts`, which are checked whenever they are read.

namespace forelink {

/// A row of `records`. It holds views into the statement that it was read from, or into its writer's data.
struct StoredRecord {
  // The bits of `flags`.
  static constexpr unsigned kMonthKnown = 1;
  /// Its format has a place for terms, even if that was empty.
  static constexpr unsigned kHasTerms = 2;
  static constexpr unsigned kPmidIsCertain = 4;
  /// It has a row in `texts`.
  static constexpr unsigned kHasText = 8;
  /// Its text is in `text_blocks`, and its `spellings` are as `pack_lean` writes them.
  static constexpr unsigned kIsLean = 16;

  /// Reads a row of `SELECT * FROM records`.
  static StoredRecord from(const Statement& row, const Database& database);
  /// Runs a statement that has a parameter for each column.
  void write(Statement& insert) const;
  void append_spellings(std::vector<std::uint32_t>& out) const;
  /// Only a lean record holds its own packed `Tag`s.
  void append_tags(std::vector<std::uint32_t>& out) const;
  /// Writes the size of the spellings' gaps, those gaps, and then those of the tags. Both lists ascend.
  static std::vector<std::byte> pack_lean(std::span<const std::uint32_t> spellings,
                                          std::span<const std::uint32_t> tags);

  std::int64_t id = 0;
  std::string_view key;
  IdScheme scheme = IdScheme::kNone;
  int version = 1;
  std::int64_t pmid = 0;
  std::uint64_t doi_hash = 0;
  std::uint64_t title_hash = 0;
  std::optional<Month> month;
  bool retracted = false;
  unsigned flags = 0;
  std::span<const std::byte> spellings;
};

/// Every record, by ascending id. It throws at the end if any went missing.
class RecordCursor {
 public:
  explicit RecordCursor(const Database& database);

  bool next();
  [[nodiscard]] const StoredRecord& record() const { return record_; }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  const Database* database_;
  Statement query_;
  StoredRecord record_;
  std::size_t count_;
  std::size_t seen_ = 0;
};

/// The number of columns that `texts` has before its checksum.
inline constexpr int kTextColumns = 6;

class TextReader {
 public:
  explicit TextReader(const Database& database)
      : database_(&database),
        query_(database, "SELECT * FROM texts WHERE record = ?"),
        find_(database, "SELECT * FROM records WHERE id = ?"),
        blocks_(database) {}
  /// A record without a text gives an empty one.
  StoredText read(const StoredRecord& record);
  /// So does one that is not there.
  StoredText read(std::int64_t record);
  /// A writer goes through these too, so that it reads what it has written.
  TextBlocks& blocks() { return blocks_; }

 private:
  const Database* database_;
  Statement query_;
  Statement find_;
  TextBlocks blocks_;
};

}  // namespace forelink
