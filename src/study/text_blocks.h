#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "study/database.h"

namespace forelink {

struct StoredText {
  std::string doi;
  std::string title;
  std::string abstract;
  std::string publication_types;
  std::string qualified_terms;

  friend bool operator==(const StoredText&, const StoredText&) = default;
};

/// The texts of a lean study, which have no abstract. One title is too short to compress, so those of
/// consecutive records share a block of Zstandard.
class TextBlocks {
 public:
  explicit TextBlocks(const Database& database) : database_(&database) {}

  /// A record without a text gives an empty one.
  const StoredText& read(std::int64_t record);
  void write(std::int64_t record, StoredText text);
  /// Stores what was written. Call it before the commit.
  void flush();

 private:
  static constexpr std::int64_t kRecordsPerBlock = 256;

  struct Block {
    std::array<StoredText, kRecordsPerBlock> texts;
    bool is_changed = false;
  };

  Block& block_of(std::int64_t record);

  const Database* database_;
  std::map<std::int64_t, Block> held_;
};

}  // namespace forelink
