#include "study/store.h"

#include <fmt/format.h>

#include <array>
#include <random>

#include "base/environment.h"
#include "base/hash.h"
#include "base/message.h"
#include "base/text.h"
#include "forelink/error.h"
#include "study/long_write.h"
#include "study/retracted.h"
#include "study/stored_statements.h"
#include "terms/concepts.h"
#include "terms/tagging/dictionary.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

/// These are the bytes "FLNK".
constexpr std::int64_t kApplicationId = 0x464C4E4B;

/// These are the tables of format 1. docs/architecture.md explains them.
constexpr auto kSchema = R"sql(
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE files (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, records INTEGER NOT NULL, years_estimated INTEGER NOT NULL);
CREATE TABLE vocabulary (
  entry INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, id TEXT NOT NULL, name TEXT NOT NULL,
  description TEXT NOT NULL, synonyms TEXT NOT NULL, tree_numbers TEXT NOT NULL, kinds TEXT NOT NULL,
  semantic_types TEXT NOT NULL, actions TEXT NOT NULL, vector BLOB NOT NULL, role INTEGER NOT NULL,
  checksum INTEGER NOT NULL);
CREATE TABLE stop_list (line TEXT PRIMARY KEY, checksum INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE spellings (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, source_id TEXT NOT NULL, entry INTEGER REFERENCES vocabulary,
  checksum INTEGER NOT NULL, UNIQUE (name, source_id));
CREATE TABLE records (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, scheme INTEGER NOT NULL, version INTEGER NOT NULL,
  pmid INTEGER NOT NULL, doi_hash INTEGER NOT NULL, title_hash INTEGER NOT NULL, month INTEGER,
  retracted INTEGER NOT NULL, flags INTEGER NOT NULL, spellings BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE deletions (
  key TEXT NOT NULL, version INTEGER NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (key, version)) WITHOUT ROWID;
CREATE TABLE texts (
  record INTEGER PRIMARY KEY REFERENCES records, doi TEXT NOT NULL, title TEXT NOT NULL, abstract TEXT NOT NULL,
  publication_types TEXT NOT NULL, qualified_terms TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE tags (
  record INTEGER PRIMARY KEY REFERENCES records, spellings BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE models (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, until INTEGER NOT NULL,
  horizon INTEGER NOT NULL, seed INTEGER NOT NULL, papers INTEGER NOT NULL, terms INTEGER NOT NULL,
  links INTEGER NOT NULL, examples INTEGER NOT NULL, version INTEGER NOT NULL, fingerprint INTEGER NOT NULL,
  min_papers INTEGER NOT NULL, max_links INTEGER NOT NULL, expected_papers INTEGER NOT NULL,
  checksum INTEGER NOT NULL);
CREATE TABLE matrices (
  model INTEGER NOT NULL REFERENCES models, name TEXT NOT NULL, rows INTEGER NOT NULL, columns INTEGER NOT NULL,
  checksum INTEGER NOT NULL, floats BLOB NOT NULL, UNIQUE (model, name));
CREATE TABLE model_settings (
  model INTEGER NOT NULL REFERENCES models, name TEXT NOT NULL, value REAL NOT NULL, UNIQUE (model, name));
CREATE TABLE shortlist (
  term_a TEXT NOT NULL, term_b TEXT NOT NULL, note TEXT NOT NULL, checksum INTEGER NOT NULL, UNIQUE (term_a, term_b));
CREATE TABLE pubmed_counts (search TEXT PRIMARY KEY, papers INTEGER NOT NULL, asked INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE checkpoint (
  run INTEGER NOT NULL, name TEXT NOT NULL UNIQUE, rows INTEGER NOT NULL, columns INTEGER NOT NULL,
  checksum INTEGER NOT NULL, floats BLOB NOT NULL);
)sql";

/// Each takes a study from one format to the next. A new study goes through them all.
constexpr std::array<const char*, kStudyFormatVersion - 1> kMigrations{R"sql(
CREATE TABLE symbols (record INTEGER PRIMARY KEY REFERENCES records, lines TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE TRIGGER symbols_go_with_tags AFTER DELETE ON tags BEGIN DELETE FROM symbols WHERE record = old.record; END;
CREATE TABLE term_decisions (
  id INTEGER PRIMARY KEY AUTOINCREMENT, kind INTEGER NOT NULL, spellings TEXT NOT NULL, checksum INTEGER NOT NULL,
  UNIQUE (kind, spellings));
ALTER TABLE models ADD COLUMN term_rules INTEGER NOT NULL DEFAULT 0;
)sql",
                                                                       R"sql(
CREATE TABLE statements (
  record INTEGER NOT NULL REFERENCES records, relation TEXT NOT NULL, pairs BLOB NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (record, relation)) WITHOUT ROWID;
CREATE TRIGGER statements_go_with_records AFTER DELETE ON records BEGIN DELETE FROM statements WHERE record = old.id; END;
CREATE TABLE set_aside (
  term_a TEXT NOT NULL, term_b TEXT NOT NULL, note TEXT NOT NULL, checksum INTEGER NOT NULL, UNIQUE (term_a, term_b));
CREATE TABLE queries (query TEXT NOT NULL UNIQUE, budget INTEGER, neighbors TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE earlier_models (
  name TEXT NOT NULL, part INTEGER NOT NULL, updated INTEGER NOT NULL, bytes BLOB NOT NULL, checksum INTEGER NOT NULL,
  UNIQUE (name, part));
)sql",
                                                                       R"sql(
ALTER TABLE shortlist RENAME TO old_shortlist;
ALTER TABLE set_aside RENAME TO old_set_aside;
CREATE TABLE shortlist (
  term_a TEXT NOT NULL, term_b TEXT NOT NULL, note TEXT NOT NULL, checksum INTEGER NOT NULL, relation TEXT NOT NULL,
  UNIQUE (term_a, term_b, relation));
CREATE TABLE set_aside (
  term_a TEXT NOT NULL, term_b TEXT NOT NULL, note TEXT NOT NULL, checksum INTEGER NOT NULL, relation TEXT NOT NULL,
  UNIQUE (term_a, term_b, relation));
INSERT INTO shortlist SELECT *, '' FROM old_shortlist ORDER BY rowid;
INSERT INTO set_aside SELECT *, '' FROM old_set_aside ORDER BY rowid;
DROP TABLE old_shortlist;
DROP TABLE old_set_aside;
ALTER TABLE queries ADD COLUMN checked_on INTEGER;
)sql",
                                                                       R"sql(
CREATE TABLE topics (
  query TEXT NOT NULL UNIQUE, pmids BLOB NOT NULL, neighbor_pmids BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE text_blocks (piece INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE pubmed_files (name TEXT NOT NULL UNIQUE, pmids BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE stretches (
  number INTEGER PRIMARY KEY, stamp INTEGER NOT NULL, last_month INTEGER NOT NULL, has_loose INTEGER NOT NULL);
INSERT INTO stretches SELECT id >> 16, random(), coalesce(max(month), 0), max(scheme <> 1 OR flags & 4 = 0)
  FROM records GROUP BY 1;
)sql"};

std::int64_t random_number() {
  std::random_device source;
  return static_cast<std::int64_t>((std::uint64_t{source()} << 32U) + source());
}

/// Whether the study has to be created. Throws if it cannot be opened as asked.
bool is_new(const fs::path& path, Store::Mode mode) {
  std::error_code ignored;
  const auto status = fs::status(path, ignored);
  if (fs::is_directory(status)) {
    throw Error(
        fmt::format("{} is a folder, not a study. The study is one file, and comes first.", path.string()));
  }
  const bool missing = status.type() == fs::file_type::not_found;
  if (missing && mode != Store::Mode::kOpenOrCreate) {
    throw Error(fmt::format("{0} does not exist. Check the path, or create it: forelink ingest {0} PAPERS",
                            path.string()));
  }
  return missing && !path.empty();
}

bool is_blank(const Database& database) {
  return database.number("PRAGMA application_id") == 0 &&
         database.number("SELECT count(*) FROM sqlite_schema") == 0;
}

}  // namespace

std::int64_t tags_version() {
  // The fingerprint of an empty dictionary is that of the tagger itself.
  static const std::uint64_t kVersion = Dictionary({}, {}, {}).fingerprint() + kConceptsVersion;
  return static_cast<std::int64_t>(kVersion);
}

Store::Store(const fs::path& path, Mode mode, const Context& context)
    : path_(path),
      created_(is_new(path, mode)),
      own_database_(std::make_unique<Database>(path.string(), mode == Mode::kOpenOrCreate, context)),
      database_(*own_database_) {
  // SQLite takes a file of one byte for an empty database, and would overwrite it.
  std::error_code ignored;
  if (fs::file_size(path, ignored) == 1) database_.fail_not_a_study();
  if (mode == Mode::kOpenOrCreate && is_blank(database_)) {
    Transaction transaction(database_, Transaction::Mode::kWrite);
    if (is_blank(database_)) {
      database_.execute(kSchema);
      database_.execute(fmt::format("PRAGMA application_id = {}", kApplicationId));
      run_migrations(1);
    }
    transaction.commit();
  }
  if (is_blank(database_)) {
    throw Error(fmt::format("{0} is empty, and not a Forelink study yet. Fill it: forelink ingest {0} PAPERS",
                            name()));
  }
  if (database_.number("PRAGMA application_id") != kApplicationId) database_.fail_not_a_study();
  if (const auto version = database_.number("PRAGMA user_version"); version > kStudyFormatVersion) {
    throw Error(
        fmt::format("{} has study format {}, and this Forelink reads up to format {}. Upgrade Forelink.",
                    name(), version, kStudyFormatVersion));
  }
  if (database_.number("PRAGMA user_version") < 1) database_.fail_damaged("it has no format version");
  require_whole();
  if (mode != Mode::kRead && !is_migrated()) database_.try_writing([&] { migrate(); });
}

Store::Store(const Store& study, std::optional<View> view)
    : path_(study.path_), database_(study.database_), view_(std::move(view)) {}

std::int64_t most_whole_records() {
  const std::string given = setting("", "FORELINK_MOST_WHOLE_PAPERS", "1000000");
  const auto most = parse_whole(given);
  if (!most || *most < 1)
    throw UsageError(fmt::format("FORELINK_MOST_WHOLE_PAPERS takes a whole number from 1, not '{}'.", given));
  return *most;
}

bool Store::is_vast() const {
  if (!has_format(kFormatWithTopics) ||
      database_.number("SELECT max(id) FROM records") <= most_whole_records())
    return false;
  // The tags of any other study depend on the cut-off.
  const StudySettings own = settings();
  return own.is_lean || own.terms_from == TermsFrom::kGiven;
}

bool Store::has_format(int version) const {
  return database_.number("PRAGMA user_version") >= version;
}

void Store::migrate() const {
  if (is_migrated()) return;
  Transaction transaction(database_, Transaction::Mode::kWrite);
  run_migrations(database_.number("PRAGMA user_version"));
  transaction.commit();
}

void Store::run_migrations(std::int64_t format) const {
  for (; format < kStudyFormatVersion; ++format) {
    database_.execute(kMigrations.at(static_cast<std::size_t>(format - 1)));
    database_.execute(fmt::format("PRAGMA user_version = {}", format + 1));
    if (format + 1 == kFormatWithStatements) store_statements_of_qualifiers(database_);
    if (format + 1 != kFormatWithIdentity) continue;
    set("identity", random_number());
    // A dictionary that was learned from the papers may have had words of the retracted ones.
    if (retract_by_titles(database_) > 0 && tags_are_current()) set_tags_postponed();
  }
}

/// SQLite would read the missing end of the last page as zeros.
void Store::require_whole() const {
  std::error_code ignored;
  const Transaction snapshot(database_, Transaction::Mode::kRead);
  const auto bytes = database_.number("PRAGMA page_count") * database_.number("PRAGMA page_size");
  if (!path_.empty() && fs::file_size(path_, ignored) < static_cast<std::uintmax_t>(bytes) &&
      database_.number("SELECT journal_mode = 'wal' FROM pragma_journal_mode") == 0)
    database_.fail_damaged("its end is missing");
}

Store::~Store() {
  if (!own_database_) return;
  // The caller's callbacks may be gone by now.
  settle_file(database_, false);
  if (!created_) return;
  try {
    const Transaction lock(database_, Transaction::Mode::kWrite);
    if (!has_files() && !shard_mark() && database_.number("SELECT 1 FROM vocabulary LIMIT 1") == 0) {
      fs::remove(path_);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): an empty study that stays does no harm.
  }
}

StudySettings Store::settings() const {
  StudySettings settings;
  for (Statement query(database_, "SELECT * FROM settings"); query.next();) {
    query.verify(2);
    if (query.text(0) == "max_terms") settings.max_terms = query.count(1);
    if (query.text(0) == "is_lean") settings.is_lean = query.number(1) != 0;
    for (const auto source : {TermsFrom::kGiven, TermsFrom::kText}) {
      if (query.text(0) == "terms_from" && query.text(1) == name_of(source)) settings.terms_from = source;
    }
  }
  return settings;
}

std::int64_t Store::number(std::string_view name) const {
  Statement query(database_, "SELECT * FROM settings WHERE name = ?");
  if (!query.with(name).next()) return 0;
  query.verify(2);
  return query.number(1);
}

template <typename Value>
void Store::set(std::string_view name, const Value& value) const {
  Statement(database_, "REPLACE INTO settings VALUES (?, ?, ?)").run_sealed(name, value);
}

void Store::renew_stamp() const {
  set("stamp", random_number());
}

void Store::save(const StudySettings& settings) const {
  if (settings.is_lean != this->settings().is_lean && has_files()) {
    throw Error(
        message("{} is {}, and the papers to add are {}. A study is lean from its first paper on, so start a "
                "new one.",
                name(), settings.is_lean ? "not lean" : "lean", settings.is_lean ? "lean" : "not"));
  }
  Transaction transaction(database_, Transaction::Mode::kWrite);
  set("terms_from", name_of(settings.terms_from));
  set("max_terms", settings.max_terms);
  if (settings.is_lean) set("is_lean", true);
  renew_stamp();
  transaction.commit();
}

bool Store::has_own_settings() const {
  return number("max_terms") != 0;
}

std::optional<ShardMark> Store::shard_mark() const {
  const auto whole = [&](std::string_view name) { return static_cast<std::size_t>(number(name)); };
  if (whole("shards") == 0) return std::nullopt;
  return ShardMark{{whole("shard"), whole("shards")}, whole("shard_job"), whole("shard_is_finished") != 0};
}

void Store::save(const ShardMark& mark) const {
  Transaction transaction(database_, Transaction::Mode::kWrite);
  set("shard", mark.shard.number);
  set("shards", mark.shard.count);
  set("shard_job", mark.job);
  set("shard_is_finished", mark.is_finished);
  transaction.commit();
}

bool Store::has_files() const {
  return database_.number("SELECT 1 FROM files LIMIT 1") != 0;
}
std::int64_t Store::dictionary() const {
  return number("dictionary");
}
void Store::set_dictionary(std::int64_t fingerprint) const {
  set("dictionary", fingerprint);
}
bool Store::tags_are_current() const {
  return number("tags_are_current") == tags_version();
}
void Store::set_tags_current(bool current) const {
  set("tags_are_current", current ? tags_version() : 0);
  if (!current) renew_stamp();
}
bool Store::tags_are_postponed() const {
  return number("tags_are_current") == ~tags_version();
}
void Store::set_tags_postponed() const {
  set("tags_are_current", ~tags_version());
}
bool Store::tags_are_outdated() const {
  return number("tags_are_current") != 0 && !tags_are_current();
}
std::uint64_t Store::symbols_version() const {
  return static_cast<std::uint64_t>(number("symbols_version"));
}
void Store::set_symbols_version(std::uint64_t version) const {
  set("symbols_version", version);
}
std::uint64_t Store::decisions_hash() const {
  return static_cast<std::uint64_t>(number("term_decisions"));
}
void Store::set_decisions_hash(std::uint64_t hash) const {
  set("term_decisions", hash);
  renew_stamp();
}

std::uint64_t Store::identity() const {
  if (has_format(kFormatWithIdentity)) return static_cast<std::uint64_t>(number("identity"));
  return hash_text(fs::absolute(path_).string(),
                   static_cast<std::uint64_t>(database_.number("SELECT sum(checksum) FROM records")));
}

std::uint64_t state_of_papers(const Database& database) {
  Statement query(database, R"sql(
SELECT printf('%d %d %s %s', (SELECT max(id) FROM files), (SELECT max(entry) FROM vocabulary),
  (SELECT group_concat(value) FROM settings WHERE name <> 'term_counts'), (SELECT group_concat(line) FROM stop_list)))sql");
  return query.next() ? hash_text(query.text(0)) : 0;
}

std::uint64_t Store::revision() const {
  const Transaction snapshot(database_, Transaction::Mode::kRead);
  Statement query(database_, R"sql(
SELECT printf('%s %s', (SELECT group_concat(id || ':' || checksum) FROM models),
  (SELECT group_concat(value) FROM model_settings)))sql");
  return query.next() ? hash_text(query.text(0), state_of_papers(database_)) : 0;
}

std::uint64_t Store::bytes() const {
  std::error_code missing;
  const auto size = fs::file_size(path_, missing);
  return missing ? 0 : size;
}

Month Store::last_month() const {
  return static_cast<Month>(database_.number(is_vast() ? "SELECT max(last_month) FROM stretches"
                                                       : "SELECT max(month) FROM records"));
}

bool Store::years_estimated() const {
  return database_.number("SELECT max(years_estimated) FROM files") != 0;
}

std::int64_t Store::outside_changes() const {
  return database_.number("PRAGMA data_version");
}

}  // namespace forelink
