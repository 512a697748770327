#pragma once

#include <cstddef>
#include <cstdint>

namespace forelink::gpu {

// These are all the calls that the engines make of CUDA and its libraries, apart from Thrust. `nvidia.cpp`
// makes them on a GPU, and the tests' stand-in on the host. All work goes to one stream, in the order of the
// calls, which any thread may make after `start_cuda`.

/// Returns null if there is no room. The memory is not cleared.
void* allocate(std::size_t bytes);
void release(void* memory) noexcept;
std::size_t free_bytes();

void copy_to_device(void* to, const void* from, std::size_t bytes);
/// Waits for all earlier work.
void copy_to_host(void* to, const void* from, std::size_t bytes);
void set_to_zero(void* memory, std::size_t bytes);

/// The rows of a product that keep the device busy.
std::size_t rows_per_product();

enum class Precision : std::uint8_t {
  kFloat,
  /// The tensor cores keep 10 bits of each input's fraction, and sum in floats.
  kTf32,
};

/// This is `cublasSgemm` with an alpha of 1: C = op(A) op(B) + beta C, all column-major, with C m by n.
void sgemm(Precision precision, bool transa, bool transb, int m, int n, int k, const float* a, int lda,
           const float* b, int ldb, float beta, float* c, int ldc);

/// This is `cusparseSpMM` with an alpha and a beta of 1: C += A B. A is `rows` by `columns` in CSR, with at
/// least one entry. B and C are row-major with `n` columns.
void spmm(int rows, int columns, int entries, const int* offsets, const int* indices, const float* values,
          int n, const float* b, float* c);

/// Throws the `Error` for a call that has failed on the device.
[[noreturn]] void fail(const char* call, const char* reason);
/// Throws the `Error` for a job that needs `more` bytes than it holds, and cannot have them.
[[noreturn]] void fail_for_room(std::size_t more);

}  // namespace forelink::gpu
