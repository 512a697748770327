// The calls of `compute/cuda/runtime.h`, on the host. It is stricter than a GPU: each range must lie in the
// memory that it is said to, new memory holds NaNs, and TF32 drops its last bits rather than rounding them.

#include "stand_in.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <mutex>
#include <new>

#include "compute/cuda/runtime.h"
#include "compute/dense.h"
#include "compute/device.h"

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
void require_operand(const float* values, std::size_t rows, std::size_t columns, std::size_t leading) {
  require_of_call(rows > 0 && columns > 0 && leading >= rows,
                  "a size or a leading dimension is out of range");
  require_of_call(is_on_device(values, (((columns - 1) * leading) + rows) * sizeof(float)),
                  "an operand is not in the device's memory");
}

/// Copies the transpose of op(X), where op(X) is `rows` by `columns`, into a row-major matrix.
MatrixView read_operand(Precision precision, bool trans, std::size_t rows, std::size_t columns,
                        const float* x, std::size_t ldx, Floats& copy) {
  require_operand(x, trans ? columns : rows, trans ? rows : columns, ldx);
  const std::uint32_t kept = precision == Precision::kTf32 ? 0xFFFFE000U : 0xFFFFFFFFU;
  copy.resize(std::max(copy.size(), rows * columns));
  float* out = copy.data();
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t i = 0; i < rows; ++i) {
      const float value = trans ? x[j + (i * ldx)] : x[i + (j * ldx)];
      out[(j * rows) + i] = std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & kept);
    }
  }
  return {out, columns, rows, rows, 1};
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

/// It is small, so that small tests take several.
std::size_t rows_per_product() {
  return 144;
}

void sgemm(Precision precision, bool transa, bool transb, int m, int n, int k, const float* a, int lda,
           const float* b, int ldb, float beta, float* c, int ldc) {
  thread_local Floats a_copy;
  thread_local Floats b_copy;
  thread_local Floats product;
  require_operand(c, m, n, ldc);
  require_of_call(c != a && c != b, "a product overwrites its input");
  product.resize(std::max(product.size(), static_cast<std::size_t>(m) * n));
  forelink::multiply(read_operand(precision, transb, k, n, b, ldb, b_copy),
                     read_operand(precision, transa, m, k, a, lda, a_copy), product);
  const float factor = test::stand_in().product_factor;
  for (std::ptrdiff_t j = 0; j < n; ++j) {
    const float* from = product.data() + (j * m);
    float* to = c + (j * ldc);
    // With a beta of zero, C need not hold numbers.
    for (std::ptrdiff_t i = 0; i < m; ++i) to[i] = (factor * from[i]) + (beta == 0 ? 0 : beta * to[i]);
  }
}

void spmm(int rows, int columns, int entries, const int* offsets, const int* indices, const float* values,
          int n, const float* b, float* c) {
  require_operand(values, entries, 1, entries);
  require_operand(b, n, columns, n);
  require_operand(c, n, rows, n);
  require_of_call(is_on_device(offsets, (rows + 1) * sizeof(int)) &&
                      is_on_device(indices, entries * sizeof(int)) && offsets[0] == 0 &&
                      offsets[rows] == entries,
                  "a sparse matrix is not in CSR on the device");
  const auto width = static_cast<std::size_t>(n);
  for (int row = 0; row < rows; ++row) {
    for (int entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      require_of_call(indices[entry] >= 0 && indices[entry] < columns, "a sparse column is out of range");
      add_scaled({b + (indices[entry] * width), width}, values[entry], {c + (row * width), width});
    }
  }
}

}  // namespace gpu
}  // namespace forelink
