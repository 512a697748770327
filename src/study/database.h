#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/hash.h"
#include "base/random.h"
#include "forelink/context.h"

struct sqlite3;
struct sqlite3_stmt;

namespace forelink {

/// An SQLite connection whose failures are `Error`s that name the study and the remedy.
class Database {
 public:
  /// An empty path gives a temporary database.
  Database(const std::string& path, bool create, const Context& context);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  void execute(const std::string& sql) const;
  /// The first column of the first row; zero if it is null or there is no row.
  [[nodiscard]] std::int64_t number(const std::string& sql) const;
  [[nodiscard]] std::int64_t last_row_id() const;
  [[nodiscard]] std::size_t changes() const;

  /// Runs work that may be left undone. It returns false if the study is read-only, if the disk is full, or
  /// if another program keeps the study locked for more than a moment.
  ///
  /// Queries write only through this. They may run on many hosts at once, and SQLite's write-ahead log is
  /// safe only on one. So the work starts no log, and is not run while another program has one open.
  bool try_writing(const std::function<void()>& work) const;

  /// How long it waits for another program's lock, in milliseconds.
  [[nodiscard]] int patience() const { return patience_milliseconds_; }
  /// Lowers that for as long as the returned object lasts.
  [[nodiscard]] std::shared_ptr<void> waiting_at_most(int milliseconds) const;
  [[nodiscard]] bool is_cancelled() const { return cancelled_ && cancelled_(); }
  /// Whether a lock has failed because the file system has none.
  [[nodiscard]] bool lacks_locks() const { return lacks_locks_; }
  [[nodiscard]] bool is_in_transaction() const;
  /// Throws if the study is over the process's limit on file size, since not even a rollback could then write
  /// to all of it.
  void check_size_limit() const;
  void warn(std::string_view text) const {
    if (on_warning_) on_warning_(text);
  }

  /// The path is empty for a temporary database.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// What messages call the study.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }
  /// Throws for an SQLite result code.
  [[noreturn]] void fail(int code) const;
  [[noreturn]] void fail_not_a_study() const;
  [[noreturn]] void fail_damaged(std::string_view detail) const;

  /// How many `LongWrite` objects there are for this connection.
  mutable int long_writes = 0;
  /// Whether `try_writing` is under way.
  [[nodiscard]] bool is_trying() const { return is_trying_; }

 private:
  /// Waits a moment for another program, and says whether to try again.
  static int wait_for_lock(void* database, int tries);

  std::string path_;
  std::string name_;
  mutable int patience_milliseconds_;
  mutable bool is_trying_ = false;
  bool lacks_locks_ = false;
  std::function<bool()> cancelled_;
  std::function<void(std::string_view)> on_warning_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// A checksum of a row's values. SQLite notices damage to its own structure, but not to what a row holds.
class Checksum {
 public:
  void add(std::integral auto value) { hash_ = derive_seed(hash_, static_cast<std::uint64_t>(value)); }
  void add(std::span<const std::byte> bytes) { hash_ = hash_values(bytes, hash_); }
  void add(std::string_view text) { hash_ = hash_text(text, hash_); }
  void add(std::nullopt_t /*null*/) { hash_ = ~hash_; }
  template <std::integral Value>
  void add(const std::optional<Value>& value) {
    value ? add(*value) : add(std::nullopt);
  }
  [[nodiscard]] std::int32_t value() const { return static_cast<std::int32_t>(hash_ >> 32U); }

 private:
  std::uint64_t hash_ = 0;
};

template <typename... Values>
std::int32_t checksum_of(const Values&... values) {
  Checksum checksum;
  (checksum.add(values), ...);
  return checksum.value();
}

class Statement {
 public:
  Statement(const Database& database, const std::string& sql);

  /// Starts over with these parameters. Text and blobs are not copied, and must last while it runs.
  template <typename... Values>
  Statement& with(const Values&... values) {
    reset();
    int index = 0;
    (bind(++index, values), ...);
    return *this;
  }
  /// Runs to the next row, and says whether there is one.
  bool next();
  /// Runs a statement that returns no rows.
  template <typename... Values>
  void run(const Values&... values) {
    with(values...).next();
  }
  /// Runs such a statement with the values' checksum as one more parameter.
  template <typename... Values>
  void run_sealed(const Values&... values) {
    run(values..., checksum_of(values...));
  }
  /// Throws unless the row's first `columns` are followed by their checksum.
  void verify(int columns) const;
  void reset();

  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t number(int column) const;
  [[nodiscard]] double real(int column) const;
  [[nodiscard]] std::size_t count(int column) const { return static_cast<std::size_t>(number(column)); }
  [[nodiscard]] std::string_view text(int column) const;
  [[nodiscard]] std::span<const std::byte> blob(int column) const;

  /// Appends a blob of little-endian values to a vector.
  template <typename Vector>
  void append_blob(int column, Vector& out) const {
    const auto bytes = blob(column);
    const std::size_t count = bytes.size() / sizeof(out[0]);
    out.resize(out.size() + count);
    if (count > 0) std::memcpy(&out[out.size() - count], bytes.data(), count * sizeof(out[0]));
  }

 private:
  void bind_number(int index, std::int64_t value);
  void bind(int index, std::integral auto value) { bind_number(index, static_cast<std::int64_t>(value)); }
  void bind(int index, std::string_view value);
  void bind(int index, double value);
  void bind(int index, std::span<const std::byte> value);
  /// An absent value leaves the parameter null.
  template <std::integral Value>
  void bind(int index, const std::optional<Value>& value) {
    if (value) bind(index, *value);
  }

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

/// Rolls back unless it is committed. A reading one keeps other writers from changing what it sees. One
/// inside another is a savepoint, whose changes last only if the outer one is committed.
class Transaction {
 public:
  enum class Mode : std::uint8_t { kRead, kWrite };

  Transaction(const Database& database, Mode mode);
  ~Transaction();
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  void commit();

 private:
  const Database* database_;
  Mode mode_;
  bool is_inner_;
  bool open_ = true;
};

}  // namespace forelink
