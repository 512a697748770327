#pragma once

#include <algorithm>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "compute/cuda/runtime.h"
#include "compute/cuda/span.h"
#include "compute/matrix.h"

namespace forelink::gpu {

/// Refuses a job whose next `bytes` do not fit, so that the error names all of them and not just one array.
void require_room(std::size_t bytes);

/// Returns a size as the libraries take it, or refuses one of 2^31 or more.
int as_index(std::size_t size);

/// Owns bytes on the device.
class Allocation {
 public:
  Allocation() = default;
  Allocation(Allocation&& other) noexcept
      : address_(std::exchange(other.address_, nullptr)), bytes_(std::exchange(other.bytes_, 0)) {}
  ~Allocation() { clear(); }

  /// Returns room for this many bytes. The contents are lost if it has to grow.
  void* reserve(std::size_t bytes);

 private:
  void clear();

  void* address_ = nullptr;
  std::size_t bytes_ = 0;
};

/// An array on the device, which keeps its memory when it shrinks. It passes for its `DeviceSpan`.
template <typename T>
class Array : public DeviceSpan<T> {
 public:
  /// The contents are undefined afterward.
  DeviceSpan<T> resize(std::size_t count) {
    DeviceSpan<T>& span = *this;
    span = {};
    return span = DeviceSpan<T>(static_cast<T*>(memory_.reserve(count * sizeof(T))), count);
  }

  DeviceSpan<T> assign_zeros(std::size_t count) {
    resize(count);
    if (count > 0) set_to_zero(this->address(), count * sizeof(T));
    return *this;
  }

  /// Copies a contiguous range of `T`, or of values that lie in memory as the fields of a struct `T` do.
  template <typename Range>
  DeviceSpan<T> assign(const Range& range) {
    const std::span values(range);
    using Given = std::ranges::range_value_t<Range>;
    static_assert(std::is_same_v<Given, T> || (std::is_class_v<T> && sizeof(T) % sizeof(Given) == 0));
    resize(values.size_bytes() / sizeof(T));
    if (!values.empty()) copy_to_device(this->address(), values.data(), this->size() * sizeof(T));
    return *this;
  }

 private:
  Allocation memory_;
};

/// Fills `to` from the start of `from`.
template <typename T>
void download(DeviceSpan<T> from, std::span<std::remove_const_t<T>> to) {
  if (!to.empty()) copy_to_host(to.data(), from.part(0, to.size()).address(), to.size_bytes());
}

/// Owns a sparse matrix on the device, or with no values just its pattern.
template <typename Value>
class SparseArray {
 public:
  void assign(const SparsityPattern& pattern, std::span<const float> values = {}) {
    std::vector<int> starts(pattern.starts.size());
    std::ranges::transform(pattern.starts, starts.begin(), as_index);
    starts_.assign(starts);
    columns_.assign(std::vector<int>(pattern.columns.begin(), pattern.columns.end()));
    values_.assign(values);
  }

  operator SparseSpan<Value>() const { return {starts_, columns_, values_}; }

 private:
  Array<int> starts_;
  Array<int> columns_;
  Array<Value> values_;
};

}  // namespace forelink::gpu
