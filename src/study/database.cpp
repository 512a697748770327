#include "study/database.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <utility>

#include "forelink/error.h"
#include "study/long_write.h"

namespace forelink {
namespace {

static_assert(std::endian::native == std::endian::little, "A study's blobs are little-endian.");

constexpr std::chrono::milliseconds kBusyWait = std::chrono::seconds(15);
constexpr int kBriefWaitMilliseconds = 200;
constexpr std::size_t kCacheKibibytes = 32'768;

/// The study is whole, but cannot be written to now.
class Unwritable : public Error {
 public:
  using Error::Error;
};

}  // namespace

Database::Database(const std::string& path, bool create, const Context& context)
    : path_(path),
      name_(path.empty() ? "the temporary study" : path),
      patience_milliseconds_(static_cast<int>(kBusyWait.count())),
      cancelled_(context.cancelled),
      on_warning_(context.on_warning),
      handle_(nullptr, &sqlite3_close_v2) {
  // Even a reader asks to write, so that it can undo what a killed writer left half done. SQLite falls
  // back to reading where the file allows no more. "./" keeps a name from being taken for a URI.
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
  const std::string file = path.empty() || path.starts_with('/') ? path : "./" + path;
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(file.c_str(), &opened, flags, nullptr);
  handle_.reset(opened);
  if (code != SQLITE_OK) fail(code);
  sqlite3_busy_handler(opened, wait_for_lock, this);
  const std::size_t cache =
      std::min<std::size_t>(kCacheKibibytes, context.memory > 0 ? context.memory / 1024 / 32 : SIZE_MAX);
  // Abstracts leave much of a smaller page empty. This comes first, since SQLite turns the cache's size into
  // pages at once.
  execute("PRAGMA page_size = 16384");
  execute(fmt::format("PRAGMA cache_size = -{}; PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON",
                      cache));
}

int Database::wait_for_lock(void* database, int tries) {
  constexpr int kStepMilliseconds = 10;
  Database& own = *static_cast<Database*>(database);
  // SQLite reports this as if another program held the lock.
  own.lacks_locks_ = own.lacks_locks_ || std::exchange(errno, 0) == ENOLCK;
  if (own.lacks_locks_ || tries * kStepMilliseconds >= own.patience_milliseconds_ || own.is_cancelled())
    return 0;
  sqlite3_sleep(kStepMilliseconds);
  return 1;
}

void Database::execute(const std::string& sql) const {
  const int code = sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr);
  if (code != SQLITE_OK) fail(code);
}

std::int64_t Database::number(const std::string& sql) const {
  Statement query(*this, sql);
  return query.next() ? query.number(0) : 0;
}

std::int64_t Database::last_row_id() const {
  return sqlite3_last_insert_rowid(handle());
}

std::size_t Database::changes() const {
  return static_cast<std::size_t>(sqlite3_changes(handle()));
}

bool Database::is_in_transaction() const {
  return sqlite3_get_autocommit(handle()) == 0;
}

void Database::check_size_limit() const {
  rlimit limit{};
  std::error_code missing;
  const auto size = std::filesystem::file_size(path_, missing);
  if (missing || getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur) return;
  throw Unwritable(
      fmt::format("{} takes more space than the limit on a file's size allows. It is unchanged; raise the "
                  "limit (ulimit -f).",
                  name_));
}

std::shared_ptr<void> Database::waiting_at_most(int milliseconds) const {
  const int usual = std::exchange(patience_milliseconds_, std::min(patience_milliseconds_, milliseconds));
  return {nullptr, [this, usual](void*) { patience_milliseconds_ = usual; }};
}

bool Database::try_writing(const std::function<void()>& work) const {
  const auto briefly = waiting_at_most(kBriefWaitMilliseconds);
  if (has_foreign_log(*this)) return false;
  // Without a log, readers are locked out from the first page that is written, so all wait for the commit.
  const auto spill_if = [this](bool spills) {
    sqlite3_exec(handle(), spills ? "PRAGMA cache_spill = ON" : "PRAGMA cache_spill = OFF", nullptr, nullptr,
                 nullptr);
  };
  const std::shared_ptr<void> at_end(nullptr, [&, was_trying = std::exchange(is_trying_, true)](void*) {
    is_trying_ = was_trying;
    spill_if(!was_trying);
  });
  spill_if(long_writes > 0);
  try {
    work();
    return true;
  } catch (const Unwritable&) {
    return false;
  }
}

void Database::fail(int code) const {
  const std::string_view detail = sqlite3_errmsg(handle());
  const auto error = [&](std::string_view problem) {
    return Unwritable(fmt::format("{} {}", name_, problem));
  };
  const int cause = sqlite3_extended_errcode(handle());
  if ((code == SQLITE_BUSY && lacks_locks_) ||
      (code == SQLITE_IOERR && (cause == SQLITE_IOERR_LOCK || cause == SQLITE_IOERR_RDLOCK))) {
    throw error(
        "is on a file system without file locks, which a study needs. Move it to a local disk, or have the "
        "file system mounted with locks.");
  }
  switch (code) {
    case SQLITE_NOTADB:
      fail_not_a_study();
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
      fail_damaged(detail);
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      if (is_cancelled()) throw Cancelled();
      throw error("is in use by another program. Try again when that has finished.");
    case SQLITE_NOMEM:
      throw std::bad_alloc();
    case SQLITE_FULL:
      throw error(
          "could not grow: the disk is full. It is as it was before this step; free some space and try "
          "again.");
    case SQLITE_READONLY:
    case SQLITE_PERM:
      throw error("is read-only. Copy it to a folder where you can write, or change its permissions.");
    case SQLITE_CANTOPEN:
      throw error("cannot be opened. Check that its folder exists, and that you may read and write there.");
    default:
      throw error(
          fmt::format("could not be read or written ({}). Check the disk and its free space.", detail));
  }
}

void Database::fail_not_a_study() const {
  throw Error(fmt::format(
      "{} is not a Forelink study. The study comes first, as in: forelink ingest my.forelink papers.csv",
      name_));
}

void Database::fail_damaged(std::string_view detail) const {
  throw Error(fmt::format(
      "{} is damaged or truncated ({}). Restore it from a copy, or ingest the papers into a new study.",
      name_, detail));
}

Statement::Statement(const Database& database, const std::string& sql)
    : database_(&database), handle_(nullptr, &sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  const int code = sqlite3_prepare_v2(database.handle(), sql.c_str(), -1, &prepared, nullptr);
  handle_.reset(prepared);
  if (code != SQLITE_OK) database.fail(code);
}

bool Statement::next() {
  const int code = sqlite3_step(handle_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) database_->fail(code);
  return code == SQLITE_ROW;
}

void Statement::verify(int columns) const {
  Checksum checksum;
  for (int column = 0; column < columns; ++column) {
    const int type = sqlite3_column_type(handle_.get(), column);
    if (type == SQLITE_NULL) {
      checksum.add(std::nullopt);
    } else {
      type == SQLITE_INTEGER ? checksum.add(number(column)) : checksum.add(blob(column));
    }
  }
  if (checksum.value() != number(columns)) database_->fail_damaged("a row has changed");
}

void Statement::reset() {
  sqlite3_reset(handle_.get());
  sqlite3_clear_bindings(handle_.get());
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
}

std::int64_t Statement::number(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

double Statement::real(int column) const {
  return sqlite3_column_double(handle_.get(), column);
}

std::string_view Statement::text(int column) const {
  const auto bytes = blob(column);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::span<const std::byte> Statement::blob(int column) const {
  const auto* bytes = static_cast<const std::byte*>(sqlite3_column_blob(handle_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

void Statement::bind_number(int index, std::int64_t value) {
  sqlite3_bind_int64(handle_.get(), index, value);
}

void Statement::bind(int index, double value) {
  sqlite3_bind_double(handle_.get(), index, value);
}

void Statement::bind(int index, std::string_view value) {
  const char* text = value.empty() ? "" : value.data();
  const int code = sqlite3_bind_text64(handle_.get(), index, text, value.size(), SQLITE_STATIC, SQLITE_UTF8);
  if (code != SQLITE_OK) database_->fail(code);
}

void Statement::bind(int index, std::span<const std::byte> value) {
  const void* bytes = value.empty() ? static_cast<const void*>("") : value.data();
  const int code = sqlite3_bind_blob64(handle_.get(), index, bytes, value.size(), SQLITE_STATIC);
  if (code != SQLITE_OK) database_->fail(code);
}

Transaction::Transaction(const Database& database, Mode mode)
    : database_(&database), mode_(mode), is_inner_(database.is_in_transaction()) {
  if (is_inner_) {
    database.execute("SAVEPOINT part");
    return;
  }
  if (mode == Mode::kWrite) database.check_size_limit();
  database.execute(mode == Mode::kWrite ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  const auto run = [&](const char* sql) {
    return sqlite3_exec(database_->handle(), sql, nullptr, nullptr, nullptr) == SQLITE_OK;
  };
  if (!open_ || (is_inner_ && run(mode_ == Mode::kWrite ? "ROLLBACK TO part; RELEASE part" : "RELEASE part")))
    return;
  run("ROLLBACK");
  if (mode_ == Mode::kWrite) settle_file(*database_);
}

void Transaction::commit() {
  if (!is_inner_) reserve_room(*database_);
  database_->execute(is_inner_ ? "RELEASE part" : "COMMIT");
  open_ = false;
  settle_file(*database_);
}

}  // namespace forelink
