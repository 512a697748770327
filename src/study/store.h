#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "forelink/dates.h"
#include "forelink/papers.h"
#include "study/database.h"

namespace forelink {

/// A change to the schema raises this, and adds a migration and a fixture under tests/data.
inline constexpr int kStudyFormatVersion = 5;
/// The format that brought the marks, the followed queries and the earlier models.
inline constexpr int kFormatWithUpdates = 3;
/// The format that brought a mark's relation, the day of a query's last fetch, and the study's identity.
inline constexpr int kFormatWithIdentity = 4;
/// The format that brought a query's own papers, the notes, and lean studies.
inline constexpr int kFormatWithTopics = 5;

/// A lean study of more records than this is vast. It is FORELINK_MOST_WHOLE_PAPERS, or a million.
std::int64_t most_whole_records();

/// Tells the tags that this Forelink stores from those of any other version.
std::int64_t tags_version();

/// Changes with the papers, terms and settings, but not with models or notes.
std::uint64_t state_of_papers(const Database& database);

struct StudySettings {
  TermsFrom terms_from = TermsFrom::kBoth;
  std::size_t max_terms = kDefaultMaxTerms;
  bool is_lean = false;

  friend bool operator==(const StudySettings&, const StudySettings&) = default;
};

/// What a study knows of itself if it holds one shard of an ingest.
struct ShardMark {
  Shard shard;
  /// A hash of the list of files that was divided.
  std::uint64_t job = 0;
  bool is_finished = false;
};

/// The part of a vast study that one topic needs. docs/pubmed.md says which terms it has.
struct View {
  std::vector<std::string> topic;
  /// It has these terms too, wherever they lie, with their closest.
  std::vector<std::string> extra = {};
  /// It has no record that was added after this one.
  std::int64_t last_record = INT64_MAX;
};

/// A study's file: its schema, its version and its settings. The other files of this folder each read and
/// write some of its tables.
class Store {
 public:
  /// `kRead` opens a study without bringing it to the current format.
  enum class Mode : std::uint8_t { kOpen, kOpenOrCreate, kRead };

  /// An empty path gives a temporary study.
  Store(const std::filesystem::path& path, Mode mode, const Context& context = {});
  ~Store();
  /// The same study, whose papers are loaded as the view shows them, or whole without one. The study must
  /// outlive it.
  Store(const Store& study, std::optional<View> view);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  [[nodiscard]] const Database& database() const { return database_; }
  [[nodiscard]] const std::string& name() const { return database_.name(); }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  [[nodiscard]] const std::optional<View>& view() const { return view_; }

  /// Whether a topic is forecast from a view, since the study has so many records and can be indexed.
  [[nodiscard]] bool is_vast() const;
  /// Whether it is also lean, and so is never loaded whole.
  [[nodiscard]] bool needs_topic() const { return is_vast() && settings().is_lean; }

  /// Whether the study has the current format. Opening migrates it, unless it is read-only or locked.
  [[nodiscard]] bool is_migrated() const { return has_format(kStudyFormatVersion); }
  /// Whether the study has the tables that came with this format.
  [[nodiscard]] bool has_format(int version) const;
  /// Brings the study to the current format, in one transaction. Call it before writing to a newer table.
  void migrate() const;

  [[nodiscard]] StudySettings settings() const;
  void save(const StudySettings& settings) const;
  /// Whether the user ever gave the study any settings.
  [[nodiscard]] bool has_own_settings() const;

  [[nodiscard]] std::optional<ShardMark> shard_mark() const;
  void save(const ShardMark& mark) const;
  [[nodiscard]] bool has_files() const;

  /// The fingerprint of the dictionary that the stored tags come from.
  [[nodiscard]] std::int64_t dictionary() const;
  void set_dictionary(std::int64_t fingerprint) const;
  /// This is false from a change of records or vocabulary until the texts have been tagged again.
  [[nodiscard]] bool tags_are_current() const;
  void set_tags_current(bool current) const;
  /// Whether an ingest left the tagging to the next query.
  [[nodiscard]] bool tags_are_postponed() const;
  void set_tags_postponed() const;
  /// Whether the tags are postponed, or were complete when another version of Forelink found them.
  [[nodiscard]] bool tags_are_outdated() const;
  /// The `kConceptsVersion` that found the stored symbols.
  [[nodiscard]] std::uint64_t symbols_version() const;
  void set_symbols_version(std::uint64_t version) const;
  /// A hash of the user's merges and splits, which is zero without any.
  [[nodiscard]] std::uint64_t decisions_hash() const;
  void set_decisions_hash(std::uint64_t hash) const;
  /// A random number that tells this study, and its copies, from any other. A read-only study of an older
  /// format has only its path to go by.
  [[nodiscard]] std::uint64_t identity() const;
  /// Changes with the papers, terms, settings or models, but not with notes. No two studies share one.
  [[nodiscard]] std::uint64_t revision() const;
  /// The size of the file, which is zero for a temporary study.
  [[nodiscard]] std::uint64_t bytes() const;
  /// Returns the month of the latest record, or zero if none has a date. In a vast study, that record may
  /// have been deleted since.
  [[nodiscard]] Month last_month() const;
  [[nodiscard]] bool years_estimated() const;
  /// Changes whenever another program commits to the study.
  [[nodiscard]] std::int64_t outside_changes() const;

 private:
  void run_migrations(std::int64_t format) const;
  void require_whole() const;
  /// Each change of the papers or terms draws a new stamp, so that no state of any copy comes twice.
  void renew_stamp() const;
  [[nodiscard]] std::int64_t number(std::string_view name) const;
  template <typename Value>
  void set(std::string_view name, const Value& value) const;

  std::filesystem::path path_;
  bool created_ = false;
  /// A view has none of its own.
  std::unique_ptr<Database> own_database_;
  const Database& database_;
  std::optional<View> view_;
};

}  // namespace forelink
