#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/array.h"

/// Lets a `Packer` copy a struct. It binds every member, so that a new one fails to compile until it is
/// listed.
#define FORELINK_PACK(Type, ...)                                                         \
  template <typename Transfer>                                                           \
  void pack(Transfer& transfer, Type& packed) { /* NOLINT(bugprone-macro-parentheses) */ \
    auto& [__VA_ARGS__] = packed;                                                        \
    transfer(__VA_ARGS__);                                                               \
  }

namespace forelink {

/// Copies values to bytes, or back, so that one list of a type's members serves both directions. That list is
/// a function `pack(packer, value)`. A plain struct needs none.
class Packer {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  /// Writes. With `aligns`, each `FlatArray` starts where it could be used without a copy.
  Packer(Sink sink, bool aligns) : sink_(std::move(sink)), aligns_(aligns) {}
  /// Reads, and throws `std::out_of_range` at the end of the bytes. Given their `owner`, it takes them to be
  /// aligned, and lends them to the arrays.
  explicit Packer(std::string_view bytes, std::shared_ptr<void> owner = {})
      : bytes_(bytes), owner_(std::move(owner)), aligns_(owner_ != nullptr) {}

  [[nodiscard]] bool reads() const { return !sink_; }

  template <typename... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

  /// Transfers an array whose size both sides know.
  template <typename Number>
  void array(FlatArray<Number>& values, std::size_t count) {
    align();
    require(count, sizeof(Number));
    if (owner_) {
      values = borrow_array<Number>({owner_, const_cast<char*>(bytes_.data() + at_)}, count);  // NOLINT
      at_ += count * sizeof(Number);
      return;
    }
    values.resize(count);
    copy(values.data(), count * sizeof(Number));
  }

 private:
  void require(std::size_t count, std::size_t bytes_each) const;
  void copy(void* memory, std::size_t count);
  void align();
  std::size_t transfer_size(std::uint64_t size);
  void transfer(std::string& text);
  void transfer(std::vector<bool>& bits);

  template <typename Value>
  void transfer(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      static_assert(!std::is_pointer_v<Value>);
      copy(&value, sizeof(value));
    } else {
      pack(*this, value);
    }
  }

  template <typename Number>
  void transfer(FlatArray<Number>& values) {
    array(values, transfer_size(values.size()));
  }

  template <typename Item>
  void transfer(std::vector<Item>& items) {
    items.resize(transfer_size(items.size()));
    if constexpr (std::is_trivially_copyable_v<Item>) {
      copy(items.data(), items.size() * sizeof(Item));
    } else {
      for (Item& item : items) transfer(item);
    }
  }

  template <typename Item, std::size_t kSize>
  void transfer(std::array<Item, kSize>& items) {
    for (Item& item : items) transfer(item);
  }

  template <typename First, typename Second>
  void transfer(std::pair<First, Second>& both) {
    (*this)(both.first, both.second);
  }

  template <typename Value>
  void transfer(std::optional<Value>& value) {
    if (transfer_size(value ? 1 : 0) > 0) transfer(value ? *value : value.emplace());
  }

  template <typename Key, typename Value>
  void transfer(std::map<Key, Value>& map) {
    std::vector<Key> keys;
    keys.reserve(map.size());
    for (const auto& entry : map) keys.push_back(entry.first);
    transfer(keys);
    for (const Key& key : keys) transfer(map[key]);
  }

  /// A value that several pointers share is copied once.
  template <typename Value>
  void transfer(std::shared_ptr<const Value>& pointer) {
    std::size_t place = 0;
    while (place < shared_.size() && shared_[place] != pointer) ++place;
    transfer(place);
    if (place == shared_.size()) {
      const auto value = reads() ? std::make_shared<Value>() : std::const_pointer_cast<Value>(pointer);
      shared_.push_back(value);
      transfer(*value);
    }
    pointer = std::static_pointer_cast<const Value>(shared_.at(place));
  }

  Sink sink_;
  std::string_view bytes_;
  std::shared_ptr<void> owner_;
  bool aligns_;
  std::size_t at_ = 0;
  std::vector<std::shared_ptr<const void>> shared_{nullptr};
};

}  // namespace forelink
