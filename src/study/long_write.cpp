#include "study/long_write.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <chrono>
#include <filesystem>

namespace forelink {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint64_t kLongWriteBytes = std::uint64_t{16} << 20U;
constexpr int kPauseMilliseconds = 20;

int try_sql(const Database& database, const char* sql) {
  return sqlite3_exec(database.handle(), sql, nullptr, nullptr, nullptr);
}

/// A read finishes a rollback that a failed write left undone, and notices a log.
int try_reading(const Database& database) {
  return try_sql(database, "PRAGMA schema_version");
}

/// This is as of the connection's last read.
bool uses_log(const Database& database) {
  bool is_log = false;
  const auto take = [](void* answer, int /*columns*/, char** values, char** /*names*/) {
    *static_cast<bool*>(answer) = std::string_view(values[0]) == "wal";
    return 0;
  };
  sqlite3_exec(database.handle(), "PRAGMA main.journal_mode", take, &is_log, nullptr);
  return is_log;
}

void start_log(const Database& database) {
  const auto deadline = Clock::now() + std::chrono::milliseconds(database.patience());
  // The switch waits for the readers, and new ones wait for it, so it tries in short spells.
  const auto spell = database.waiting_at_most(500);
  while (try_sql(database, "PRAGMA journal_mode = WAL") == SQLITE_BUSY && Clock::now() < deadline &&
         !database.is_cancelled() && !database.lacks_locks())
    sqlite3_sleep(kPauseMilliseconds);
  if (try_reading(database) != SQLITE_IOERR) return;
  // The file system cannot share the log's index.
  try_sql(database, "PRAGMA locking_mode = EXCLUSIVE");
  try_sql(database, "PRAGMA journal_mode = DELETE");
  try_sql(database, "PRAGMA locking_mode = NORMAL");
  try_reading(database);
}

/// Returns false if a reader of an older commit keeps part of the log out for over a minute.
bool move_log_in(const Database& database) {
  const auto deadline = Clock::now() + std::chrono::minutes(1);
  for (; Clock::now() < deadline; sqlite3_sleep(kPauseMilliseconds)) {
    int pages = 0;
    int moved = 0;
    const int code =
        sqlite3_wal_checkpoint_v2(database.handle(), "main", SQLITE_CHECKPOINT_PASSIVE, &pages, &moved);
    if (code != SQLITE_OK && code != SQLITE_BUSY) return code == SQLITE_LOCKED;
    if (code == SQLITE_OK && pages == moved) return true;
  }
  return false;
}

}  // namespace

LongWrite::LongWrite(const Database& database, std::uint64_t expected_bytes) {
  if (expected_bytes < kLongWriteBytes || database.path().empty() || database.is_in_transaction() ||
      database.is_trying())
    return;
  // Without room for the log's index, not even a reader could open the study.
  std::error_code ignored;
  if (std::filesystem::space(database.path(), ignored).available < kLongWriteBytes / 16) return;
  database.check_size_limit();
  database_ = &database;
  if (database.long_writes++ == 0) start_log(database);
}

LongWrite::~LongWrite() {
  if (database_ != nullptr && --database_->long_writes == 0) settle_file(*database_);
}

bool has_foreign_log(const Database& database) {
  settle_file(database);
  return database.long_writes == 0 && uses_log(database);
}

void reserve_room(const Database& database) {
  if (!uses_log(database)) return;
  auto page = static_cast<int>(database.number("PRAGMA page_size"));
  sqlite3_int64 needed = database.number("PRAGMA page_count") * page;
  sqlite3_file* file = nullptr;
  sqlite3_int64 size = 0;
  sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  if (file->pMethods->xFileSize(file, &size) != SQLITE_OK || size >= needed) return;
  // SQLite heeds the hint only while the file grows in chunks.
  int no_chunks = 0;
  sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_CHUNK_SIZE, &page);
  const int code = sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_SIZE_HINT, &needed);
  sqlite3_file_control(database.handle(), "main", SQLITE_FCNTL_CHUNK_SIZE, &no_chunks);
  if (code == SQLITE_OK) return;
  file->pMethods->xTruncate(file, size);
  database.fail(SQLITE_FULL);
}

void settle_file(const Database& database, bool may_warn) noexcept {
  if (database.path().empty() || database.is_in_transaction() || database.long_writes > 0) return;
  try {
    const auto at_once = database.waiting_at_most(0);
    try_reading(database);
    if (!uses_log(database)) return;
    if (sqlite3_total_changes(database.handle()) > 0 && !move_log_in(database) && may_warn) {
      database.warn(fmt::format(
          "part of {0} is still in {0}-wal. Keep the two together until every program has closed the study.",
          database.name()));
    }
    // This fails while another program has the study open. The last to close it succeeds.
    try_sql(database, "PRAGMA journal_mode = DELETE");
  } catch (...) {  // NOLINT(bugprone-empty-catch): only the warning can throw, and the study is safe.
  }
}

}  // namespace forelink
