#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "read/paper.h"
#include "study/identity.h"
#include "study/spellings.h"
#include "study/store.h"
#include "study/stored_record.h"
#include "study/stored_statements.h"
#include "study/stretches.h"

namespace forelink {

/// Writes the records of one file, inside a transaction of the caller's.
///
/// A record replaces the stored one with the same id, but keeps any field that it lacks, so that an export
/// without abstracts or terms takes none away. Records with different ids are stored apart, even if they
/// describe one paper; `load_corpus` joins those.
class RecordWriter {
 public:
  enum class Outcome : std::uint8_t { kAdded, kUnchanged, kUpdated, kUpdatedWithOtherTitle };

  /// A record without its identity.
  struct Row {
    int version = 1;
    std::int64_t pmid = 0;
    std::optional<Month> month;
    bool month_known = false;
    bool retracted = false;
    /// The ids of its spellings, in ascending order.
    std::vector<std::uint32_t> spellings;
    StoredText text;
    std::vector<StoredStatement> statements = {};
    /// Only a lean record has these packed `Tag`s, in ascending order.
    std::vector<std::uint32_t> tags = {};

    friend bool operator==(const Row&, const Row&) = default;
  };

  static Row row_of(const StoredRecord& record, TextReader& texts, StatementRows& statements);
  static void count(Outcome outcome, IngestSummary& summary);

  RecordWriter(const Store& store, SpellingWriter& spellings);

  /// A lean study takes the `tags` in the place of the abstract.
  Outcome put(const Paper& paper, std::vector<std::uint32_t> tags = {});
  /// Stores a record of another study. `row` and `tags`, which may be null, use this study's spellings.
  Outcome put(const StoredRecord& record, Row row, const std::vector<std::uint32_t>* tags);
  /// Returns how many records were removed. The deletion is remembered, for a study that this is merged into.
  std::size_t remove(const std::string& pmid, int version);
  void add_file(const std::string& name, std::size_t records, bool years_estimated);
  /// Call this before the commit.
  void finish();
  /// The row that holds the record which was put last.
  [[nodiscard]] std::int64_t last_row() const { return last_row_; }
  /// Counts the keywords that a lean study has dropped, since its vocabulary lacks them.
  [[nodiscard]] std::size_t keywords_dropped() const { return keywords_dropped_; }
  /// Counts the statements of the records that were put.
  [[nodiscard]] std::size_t statements_met() const { return statements_met_; }

 private:
  /// A row that is about to be stored.
  struct Arrival {
    std::string key;
    IdScheme scheme = IdScheme::kNone;
    bool has_terms = false;
    bool terms_partial = false;
    bool pmid_is_certain = false;
    Row row;
    /// The id is set once the row is stored.
    std::int64_t id = 0;
    /// Whether its lean tags come from an abstract, and so replace any that are stored.
    bool had_abstract = false;
  };

  /// The terms and statements in a paper's later rows. They are added to its record together, since adding
  /// them one at a time would take time in proportion to their number squared.
  struct LaterTerms {
    std::int64_t record = 0;
    /// A hash of the last row's other fields.
    std::uint64_t fields = 0;
    std::vector<std::uint32_t> spellings = {};
    std::string qualified_terms = {};
    std::vector<StoredStatement> statements = {};
    /// The hashes of the statements that the record had, in ascending order.
    std::vector<std::uint64_t> stated = {};
  };

  Row row_of(const Paper& paper);
  std::string key_of(const Paper& paper, IdScheme scheme, const Row& row);
  Outcome put(Arrival& arrival);
  /// Returns false if the key is taken and the record is not meant to replace that one.
  bool write(const Arrival& arrival, bool replaces);
  /// Gives one of two different papers with the same key another. Returns false if they are one paper.
  bool set_apart(Arrival& arrival, const StoredRecord& stored, const Row& old);
  Outcome hold_terms(Row& row, LaterTerms& held);
  void add_later_terms();
  void add_to_stored(const Row& old, Row& row);
  static void keep_what_is_lacking(const Row& old, bool has_terms, Row& row);

  const Store* store_;
  const Database* database_;
  SpellingWriter* spellings_;
  StudySettings settings_;
  StretchChanges stretches_;
  std::size_t keywords_dropped_ = 0;
  TextReader texts_;
  StatementRows statements_;
  std::size_t statements_met_ = 0;
  std::int64_t next_id_;
  std::int64_t last_row_ = 0;
  Statement add_record_;
  Statement replace_record_;
  Statement write_text_;
  Statement write_tags_;
  Statement find_record_;
  Statement remove_tags_;
  Statement remove_text_;
  Statement remove_record_;
  Statement add_deletion_;
  /// How often each content was seen in this file, for records with neither id nor title.
  std::unordered_map<std::uint64_t, std::size_t> repeats_;
  /// The records whose terms or statements this file gives a few at a time, by the hash of their keys.
  std::unordered_map<std::uint64_t, LaterTerms> begun_;
  std::size_t held_bytes_ = 0;
};

}  // namespace forelink
