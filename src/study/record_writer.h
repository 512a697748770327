#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "read/paper.h"
#include "study/identity.h"
#include "study/spellings.h"
#include "study/store.h"

namespace forelink {

/// Writes the records of one file, as one transaction.
///
/// A record replaces the stored one with the same id, but keeps any field that it lacks, so that an export
/// without abstracts or terms takes none away. Records with different ids are stored apart, even if they
/// describe one paper; `load_corpus` joins those.
class RecordWriter {
 public:
  enum class Outcome : std::uint8_t { kAdded, kUnchanged, kUpdated, kUpdatedWithOtherTitle };

  RecordWriter(const Store& store, StoredVocabulary& vocabulary);

  Outcome put(const Paper& paper);
  /// Returns how many records were removed.
  std::size_t remove(const std::string& pmid, int version);
  void commit(const std::string& file, std::size_t records, bool years_estimated);

 private:
  struct Row {
    int version = 1;
    std::int64_t pmid = 0;
    std::optional<Month> month;
    bool month_known = false;
    bool retracted = false;
    /// Ascending.
    std::vector<std::uint32_t> spellings;
    std::string doi;
    std::string title;
    std::string abstract;
    std::string publication_types;
    std::string qualified_terms;

    friend bool operator==(const Row&, const Row&) = default;
  };

  Row row_of(const Paper& paper);
  std::string key_of(const Paper& paper, IdScheme scheme, const Row& row);
  /// False if the key is taken and `replaced`, the id of the record to overwrite, is absent.
  bool write(const std::string& key, IdScheme scheme, const Row& row, std::optional<std::int64_t> replaced);
  std::pair<std::int64_t, Row> read(const std::string& key);
  static void keep_what_is_lacking(const Row& old, const Paper& paper, Row& row);

  const Store* store_;
  const Database* database_;

  Transaction transaction_;
  SpellingWriter spellings_;
  Statement add_record_;
  Statement replace_record_;
  Statement write_text_;
  Statement find_record_;
  Statement remove_tags_;
  Statement remove_text_;
  Statement remove_record_;

  /// How often each content was seen in this file, for records with neither id nor title.
  std::unordered_map<std::uint64_t, std::size_t> repeats_;
  /// The records whose terms this file gives a row at a time.
  std::unordered_set<std::uint64_t> begun_;
};

}  // namespace forelink
