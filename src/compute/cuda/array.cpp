#include "compute/cuda/array.h"

#include <atomic>
#include <limits>

#include "base/memory.h"
#include "base/message.h"

namespace forelink::gpu {
namespace {

std::atomic<std::size_t> held_bytes = 0;

}  // namespace

void fail(const char* call, const char* reason) {
  throw Error(message("{} failed on the GPU: {}. Use <device cpu>.", call, reason));
}

void fail_for_room(std::size_t more) {
  const std::size_t lacking = more - std::min(more - 1, free_bytes());
  throw Error(
      message("this job needs at least {} of the GPU's memory, which is {} more than is free. Use a lower "
              "<max-terms>, or in training a lower <batch> or <windows>, or use <device cpu>.",
              format_memory(held_bytes + more), format_memory(lacking)));
}

void require_room(std::size_t bytes) {
  if (bytes > free_bytes()) fail_for_room(bytes);
}

int as_index(std::size_t size) {
  constexpr int kMost = std::numeric_limits<int>::max();
  if (size <= std::size_t{kMost}) return static_cast<int>(size);
  throw Error(
      message("this job has a matrix with {} rows or entries, and the CUDA back end takes {} at most. Use "
              "<device cpu>.",
              size, kMost));
}

void* Allocation::reserve(std::size_t bytes) {
  if (bytes <= bytes_) return address_;
  clear();
  address_ = allocate(bytes);
  if (address_ == nullptr) fail_for_room(bytes);
  held_bytes += bytes_ = bytes;
  return address_;
}

void Allocation::clear() {
  if (address_ != nullptr) release(std::exchange(address_, nullptr));
  held_bytes -= std::exchange(bytes_, 0);
}

}  // namespace forelink::gpu
