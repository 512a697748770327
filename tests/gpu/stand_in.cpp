// The calls of `compute/cuda/runtime.h`, on the host. It is stricter than a GPU: each range must lie in the
// memory that it is said to, and new memory holds NaNs.

#include "stand_in.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <new>

#include "compute/cuda/convert.h"
#include "compute/cuda/runtime.h"
#include "compute/dense.h"
#include "compute/device.h"
#include "plain_gru.h"

namespace forelink {

test::StandIn& test::stand_in() {
  static StandIn state;
  return state;
}

std::vector<std::string> describe_devices() {
  return {"cpu", "cuda (a stand-in for tests, which runs on the host)"};
}

void start_cuda() {}

namespace gpu {
namespace {

/// cudaMalloc aligns to this.
constexpr std::align_val_t kDeviceAlignment{256};

std::mutex allocations_mutex;
/// The size of each allocation, by falling address.
std::map<std::uintptr_t, std::size_t, std::greater<>> allocations;

bool is_on_device(const void* memory, std::size_t bytes) {
  const std::scoped_lock lock(allocations_mutex);
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  const auto found = allocations.lower_bound(address);
  return found != allocations.end() && address + bytes <= found->first + found->second;
}

void require_of_call(bool holds, const char* reason) {
  if (!holds) fail("a call of the stand-in", reason);
}

/// Checks a column-major operand as cuBLAS describes it.
template <typename T>
void require_operand(const T* values, std::size_t rows, std::size_t columns, std::size_t leading) {
  require_of_call(rows > 0 && columns > 0 && leading >= rows,
                  "a size or a leading dimension is out of range");
  require_of_call(is_on_device(values, (((columns - 1) * leading) + rows) * sizeof(T)),
                  "an operand is not in the device's memory");
}

/// Copies the transpose of op(X), where op(X) is `rows` by `columns`, into a row-major matrix.
MatrixView read_operand(bool trans, std::size_t rows, std::size_t columns, const Float16* x, std::size_t ldx,
                        Floats& copy) {
  require_operand(x, trans ? columns : rows, trans ? rows : columns, ldx);
  copy.resize(std::max(copy.size(), rows * columns));
  float* out = copy.data();
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t i = 0; i < rows; ++i)
      out[(j * rows) + i] = widened(trans ? x[j + (i * ldx)] : x[i + (j * ldx)]);
  }
  return {out, columns, rows, rows, 1};
}

void put_product(float product, float beta, float& out) {
  // With a beta of zero, C need not hold numbers.
  out = product + (beta == 0 ? 0 : beta * out);
}

void put_product(float product, float beta, Float16& out) {
  float sum = widened(out);
  put_product(product, beta, sum);
  out = narrowed(sum);
}

}  // namespace

void* allocate(std::size_t bytes) {
  if (bytes > free_bytes()) return nullptr;
  void* memory = std::memset(::operator new(bytes, kDeviceAlignment), 0xFF, bytes);
  const std::scoped_lock lock(allocations_mutex);
  allocations[reinterpret_cast<std::uintptr_t>(memory)] = bytes;
  return memory;
}

void release(void* memory) noexcept {
  const std::scoped_lock lock(allocations_mutex);
  allocations.erase(reinterpret_cast<std::uintptr_t>(memory));
  ::operator delete(memory, kDeviceAlignment);
}

std::size_t free_bytes() {
  const std::scoped_lock lock(allocations_mutex);
  std::size_t left = test::stand_in().memory;
  for (const auto& [address, bytes] : allocations) left -= std::min(left, bytes);
  return left;
}

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  require_of_call(is_on_device(to, bytes) && !is_on_device(from, 1), "a copy does not go to the device");
  test::stand_in().bytes_sent += bytes;
  std::memcpy(to, from, bytes);
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  require_of_call(is_on_device(from, bytes) && !is_on_device(to, 1), "a copy does not come from the device");
  test::stand_in().bytes_fetched += bytes;
  std::memcpy(to, from, bytes);
}

void set_to_zero(void* memory, std::size_t bytes) {
  require_of_call(is_on_device(memory, bytes), "the memory to clear is not on the device");
  if (!test::stand_in().ignores_zeroing) std::memset(memory, 0, bytes);
}

/// With one, small tests take several runs of pairs.
std::size_t multiprocessors() {
  return 1;
}

template <typename Out>
void gemm(bool transa, bool transb, int m, int n, int k, const Float16* a, int lda, const Float16* b, int ldb,
          float beta, Out* c, int ldc) {
  thread_local Floats a_copy;
  thread_local Floats b_copy;
  thread_local Floats product;
  require_operand(c, m, n, ldc);
  require_of_call(static_cast<void*>(c) != a && static_cast<void*>(c) != b, "a product overwrites its input");
  product.resize(std::max(product.size(), static_cast<std::size_t>(m) * n));
  forelink::multiply(read_operand(transb, k, n, b, ldb, b_copy), read_operand(transa, m, k, a, lda, a_copy),
                     product);
  const float factor = test::stand_in().product_factor;
  for (std::ptrdiff_t j = 0; j < n; ++j) {
    for (std::ptrdiff_t i = 0; i < m; ++i) put_product(factor * product[(j * m) + i], beta, c[(j * ldc) + i]);
  }
}

template void gemm(bool, bool, int, int, int, const Float16*, int, const Float16*, int, float, float*, int);
template void gemm(bool, bool, int, int, int, const Float16*, int, const Float16*, int, float, Float16*, int);

void run_gru(const GruPass& pass) {
  test::run_gru_plainly(pass);
}

}  // namespace gpu
}  // namespace forelink
