#pragma once

#include <cstdint>

#include "study/database.h"

namespace forelink {

/// Lets other programs read the last commit while this one writes for long.
///
/// A study at rest uses SQLite's rollback journal, which needs no other file and works on read-only and
/// network disks. But that locks readers out once a transaction outgrows the cache. So a long write uses the
/// write-ahead log, and afterwards moves the log into the study and goes back.
class LongWrite {
 public:
  /// It does nothing if the expected bytes fit in the cache, or inside `Database::try_writing`. No
  /// transaction may be open.
  LongWrite(const Database& database, std::uint64_t expected_bytes);
  ~LongWrite();
  LongWrite(const LongWrite&) = delete;
  LongWrite& operator=(const LongWrite&) = delete;

 private:
  const Database* database_ = nullptr;
};

/// Whether the study has a log that this connection did not start, and cannot move in.
bool has_foreign_log(const Database& database);

/// Takes the disk space that the open transaction's pages will need in the study's own file, or throws. A
/// full disk then fails the commit, and never leaves a log that cannot be moved into the study.
void reserve_room(const Database& database);

/// Makes the study's one file the whole study: it finishes a rollback, and moves a log in. If this connection
/// has written, it waits for programs that are still reading an older commit, and warns if they take too
/// long.
void settle_file(const Database& database, bool may_warn = true) noexcept;

}  // namespace forelink
