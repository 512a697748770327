#pragma once

#include <cstddef>
#include <stdexcept>

#ifdef __CUDACC__
#define FORELINK_DEVICE __device__
#define FORELINK_HOST_DEVICE __host__ __device__
#else
#define FORELINK_DEVICE
#define FORELINK_HOST_DEVICE
#endif

namespace forelink::gpu {

/// A range of the device's memory. The types keep the two memories apart: kernels take no other pointers,
/// only an `Array` makes one, and only kernels can read its elements.
template <typename T>
class DeviceSpan {
 public:
  DeviceSpan() = default;
  /// Adds const.
  template <typename U>
  DeviceSpan(const DeviceSpan<U>& other) : address_(other.address()), size_(other.size()) {}

  [[nodiscard]] FORELINK_HOST_DEVICE std::size_t size() const { return size_; }
  /// For the calls of `runtime.h`.
  [[nodiscard]] T* address() const { return address_; }

  [[nodiscard]] DeviceSpan part(std::size_t first, std::size_t count) const {
    if (first + count > size_) throw std::out_of_range("a part reaches beyond its array on the GPU");
    return {address_ + first, count};
  }

  /// It is defined in `launch.h`.
  FORELINK_DEVICE T& operator[](std::size_t index) const;

 private:
  template <typename U>
  friend class Array;

  DeviceSpan(T* address, std::size_t size) : address_(address), size_(size) {}

  T* address_ = nullptr;
  std::size_t size_ = 0;
};

/// A sparse matrix in CSR, with the indices that cuSPARSE takes.
template <typename Value>
struct SparseSpan {
  DeviceSpan<const int> starts;
  DeviceSpan<const int> columns;
  DeviceSpan<const Value> values;
};

}  // namespace forelink::gpu
