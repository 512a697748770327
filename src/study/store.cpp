#include "study/store.h"

#include <fmt/format.h>

#include "base/hash.h"
#include "forelink/error.h"

namespace forelink {
namespace {

namespace fs = std::filesystem;

/// "FLNK".
constexpr std::int64_t kApplicationId = 0x464C4E4B;

/// docs/architecture.md explains the tables.
constexpr auto kSchema = R"sql(
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
CREATE TABLE files (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, records INTEGER NOT NULL, years_estimated INTEGER NOT NULL);
CREATE TABLE vocabulary (
  entry INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, id TEXT NOT NULL, name TEXT NOT NULL,
  description TEXT NOT NULL, synonyms TEXT NOT NULL, tree_numbers TEXT NOT NULL, kinds TEXT NOT NULL,
  semantic_types TEXT NOT NULL, actions TEXT NOT NULL, vector BLOB NOT NULL, role INTEGER NOT NULL);
CREATE TABLE stop_list (line TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE spellings (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, source_id TEXT NOT NULL, entry INTEGER REFERENCES vocabulary,
  UNIQUE (name, source_id));
CREATE TABLE records (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, scheme INTEGER NOT NULL, version INTEGER NOT NULL,
  pmid INTEGER NOT NULL, doi_hash INTEGER NOT NULL, title_hash INTEGER NOT NULL, month INTEGER,
  month_known INTEGER NOT NULL, retracted INTEGER NOT NULL, spellings BLOB NOT NULL);
CREATE TABLE texts (
  record INTEGER PRIMARY KEY REFERENCES records, doi TEXT NOT NULL, title TEXT NOT NULL, abstract TEXT NOT NULL,
  publication_types TEXT NOT NULL, qualified_terms TEXT NOT NULL);
CREATE TABLE tags (record INTEGER PRIMARY KEY REFERENCES records, spellings BLOB NOT NULL);
CREATE TABLE models (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, until INTEGER NOT NULL,
  horizon INTEGER NOT NULL, seed INTEGER NOT NULL, papers INTEGER NOT NULL, terms INTEGER NOT NULL,
  links INTEGER NOT NULL, examples INTEGER NOT NULL, version INTEGER NOT NULL, fingerprint INTEGER NOT NULL,
  min_papers INTEGER NOT NULL);
CREATE TABLE matrices (
  model INTEGER NOT NULL REFERENCES models, name TEXT NOT NULL, rows INTEGER NOT NULL, columns INTEGER NOT NULL,
  checksum INTEGER NOT NULL, floats BLOB NOT NULL, UNIQUE (model, name));
CREATE TABLE model_settings (
  model INTEGER NOT NULL REFERENCES models, name TEXT NOT NULL, value REAL NOT NULL, UNIQUE (model, name));
CREATE TABLE shortlist (term_a TEXT NOT NULL, term_b TEXT NOT NULL, note TEXT NOT NULL, UNIQUE (term_a, term_b));
CREATE TABLE pubmed_counts (search TEXT PRIMARY KEY, papers INTEGER NOT NULL, asked INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE checkpoint (
  run INTEGER NOT NULL, name TEXT NOT NULL UNIQUE, rows INTEGER NOT NULL, columns INTEGER NOT NULL,
  checksum INTEGER NOT NULL, floats BLOB NOT NULL);
)sql";

/// Whether the study has to be created. Throws if it cannot be opened as asked.
bool is_new(const fs::path& path, Store::Mode mode) {
  std::error_code ignored;
  const auto status = fs::status(path, ignored);
  if (fs::is_directory(status)) {
    throw Error(
        fmt::format("{} is a folder, not a study. The study is one file, and comes first.", path.string()));
  }
  const bool missing = status.type() == fs::file_type::not_found;
  if (missing && mode == Store::Mode::kOpen) {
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

Store::Store(const fs::path& path, Mode mode)
    : path_(path), created_(is_new(path, mode)), database_(path.string(), mode == Mode::kOpenOrCreate) {
  // SQLite takes a file of one byte for an empty database, and would overwrite it.
  std::error_code ignored;
  if (fs::file_size(path, ignored) == 1) database_.fail_not_a_study();
  if (mode == Mode::kOpenOrCreate && is_blank(database_)) {
    // Abstracts leave much of a smaller page empty.
    database_.execute("PRAGMA page_size = 16384");
    Transaction transaction(database_, Transaction::Mode::kWrite);
    if (is_blank(database_)) {
      database_.execute(kSchema);
      database_.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId,
                                    kStudyFormatVersion));
    }
    transaction.commit();
  }
  if (database_.number("PRAGMA application_id") != kApplicationId) database_.fail_not_a_study();
  if (const auto version = database_.number("PRAGMA user_version"); version > kStudyFormatVersion) {
    throw Error(
        fmt::format("{} has study format {}, and this Forelink reads up to format {}. Upgrade Forelink.",
                    name(), version, kStudyFormatVersion));
  }
}

Store::~Store() {
  if (!created_) return;
  try {
    const Transaction lock(database_, Transaction::Mode::kWrite);
    if (database_.number("SELECT EXISTS (SELECT 1 FROM files) OR EXISTS (SELECT 1 FROM vocabulary)") == 0) {
      fs::remove(path_);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): an empty study that stays does no harm.
  }
}

StudySettings Store::settings() const {
  StudySettings settings;
  for (Statement query(database_, "SELECT name, value FROM settings"); query.next();) {
    if (query.text(0) == "max_terms") settings.max_terms = query.count(1);
    for (const auto source : {TermsFrom::kGiven, TermsFrom::kText}) {
      if (query.text(0) == "terms_from" && query.text(1) == name_of(source)) settings.terms_from = source;
    }
  }
  return settings;
}

void Store::save(const StudySettings& settings) const {
  Statement(database_, "INSERT OR REPLACE INTO settings VALUES ('terms_from', ?), ('max_terms', ?)")
      .run(name_of(settings.terms_from), settings.max_terms);
}

bool Store::tags_are_current() const {
  return database_.number("SELECT value FROM settings WHERE name = 'tags_are_current'") != 0;
}

void Store::set_tags_current(bool current) const {
  Statement(database_, "REPLACE INTO settings VALUES ('tags_are_current', ?)").run(current);
}

std::uint64_t Store::revision() const {
  Statement query(
      database_,
      "SELECT printf('%d %d %d %s %s', (SELECT max(id) FROM files), (SELECT max(id) FROM models), "
      "(SELECT max(entry) FROM vocabulary), (SELECT group_concat(value) FROM settings), "
      "(SELECT group_concat(line) FROM stop_list))");
  return query.next() ? hash_text(query.text(0)) : 0;
}

Month Store::last_month() const {
  return static_cast<Month>(database_.number("SELECT max(month) FROM records"));
}

bool Store::years_estimated() const {
  return database_.number("SELECT max(years_estimated) FROM files") != 0;
}

std::int64_t Store::outside_changes() const {
  return database_.number("PRAGMA data_version");
}

}  // namespace forelink
