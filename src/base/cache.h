#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/packer.h"

namespace forelink {

/// Keeps what was computed once in files, which later processes map. It never changes an answer: a part that
/// is missing, damaged, or of another key is made again, and one that cannot be written is not kept. A part
/// appears whole or not at all, so any number of threads and processes may share a cache.
class Cache {
 public:
  /// This one keeps nothing.
  Cache() = default;
  /// `key` is a hash of all that the parts are made from. `may_write` is asked after a part has been made.
  Cache(std::filesystem::path folder, std::uint64_t key, std::function<bool()> may_write)
      : folder_(std::move(folder)), key_(key), may_write_(std::move(may_write)) {}

  /// Returns a cache for the parts that depend on `key` too. Those of another key under that name give way.
  [[nodiscard]] Cache within(std::string_view name, std::uint64_t key = 0) const;

  /// Reads the values, which start empty, or else has `make` fill them and writes them.
  template <typename Make, typename... Values>
  void keep(std::string_view name, const Make& make, Values&... values) const {
    const auto transfer = [&](Packer& packer) { packer(values...); };
    if (read(name, transfer)) return;
    make();
    write(name, transfer);
  }

  /// Writes what came about as a by-product, for `keep` to find.
  template <typename... Values>
  void put(std::string_view name, Values&... values) const {
    write(name, [&](Packer& packer) { packer(values...); });
  }

  template <typename Make>
  auto get(std::string_view name, const Make& make) const {
    decltype(make()) value{};
    keep(name, [&] { value = make(); }, value);
    return value;
  }

  /// Returns the place for the answer to one of countless questions. Only so many are kept, and small ones.
  [[nodiscard]] Cache slot_of(std::string_view question) const;

  template <typename Make>
  auto remember(std::string_view name, std::string_view question, const Make& make) const {
    return slot_of(question).get(name, make);
  }

 private:
  using Transfer = std::function<void(Packer&)>;

  [[nodiscard]] bool read(std::string_view name, const Transfer& transfer) const;
  void write(std::string_view name, const Transfer& transfer) const;

  std::filesystem::path folder_;
  std::uint64_t key_ = 0;
  std::function<bool()> may_write_;
  std::string prefix_;
  std::size_t most_bytes_ = SIZE_MAX;
};

}  // namespace forelink
