#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

namespace forelink {

/// Arrays start on a cache line, so that no vector load straddles two.
inline constexpr std::size_t kArrayAlignment = 64;

/// Asks the system to back a large array with huge pages, so that random reads miss the TLB less often.
void ask_for_huge_pages(void* memory, std::size_t bytes);

/// Gives a vector aligned memory of its own, or at first a loan, such as a part of a mapped file.
template <typename T>
class ArrayAllocator {
 public:
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  /// Stands for a value that is in its place already, so that constructing it does nothing.
  struct InPlace : std::array<std::byte, sizeof(T)> {
    explicit operator T() const;
  };

  ArrayAllocator() = default;
  explicit ArrayAllocator(std::shared_ptr<void> loan) : loan_(std::move(loan)), offers_loan_(true) {}
  template <typename U>
  explicit ArrayAllocator(const ArrayAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    if (std::exchange(offers_loan_, false)) return static_cast<T*>(loan_.get());
    void* memory = ::operator new(count * sizeof(T), std::align_val_t{kArrayAlignment});
    if constexpr (std::is_floating_point_v<T>) ask_for_huge_pages(memory, count * sizeof(T));
    return static_cast<T*>(memory);
  }
  void deallocate(T* values, std::size_t /*count*/) {
    if (values != loan_.get()) ::operator delete(values, std::align_val_t{kArrayAlignment});
  }
  void construct(T* /*place*/, const InPlace& /*value*/) {}
  [[nodiscard]] ArrayAllocator select_on_container_copy_construction() const { return {}; }
  friend bool operator==(const ArrayAllocator& a, const ArrayAllocator& b) { return a.loan_ == b.loan_; }

 private:
  std::shared_ptr<void> loan_;
  bool offers_loan_ = false;
};

/// A vector of numbers that a `Cache` maps rather than reads.
template <typename T>
using FlatArray = std::vector<T, ArrayAllocator<T>>;

/// Returns the values at `memory` without copying them. It must be aligned and writable.
template <typename T>
FlatArray<T> borrow_array(const std::shared_ptr<void>& memory, std::size_t count) {
  if (count == 0) return {};
  const auto* values = static_cast<const ArrayAllocator<T>::InPlace*>(memory.get());
  return {values, values + count, ArrayAllocator<T>(memory)};
}

}  // namespace forelink
