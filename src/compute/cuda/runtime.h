#pragma once

#include <cstddef>

#include "compute/cuda/float16.h"

namespace forelink::gpu {

// These are all the calls that the engines make of CUDA and its libraries, apart from starting kernels.
// `nvidia.cpp` makes them on a GPU, and the tests' stand-in on the host. All work goes to one stream, in the
// order of the calls, which any thread may make after `start_cuda`.

/// Returns null if there is no room. The memory is not cleared.
void* allocate(std::size_t bytes);
void release(void* memory) noexcept;
std::size_t free_bytes();

/// `from` may change as soon as this returns.
void copy_to_device(void* to, const void* from, std::size_t bytes);
/// Waits for all earlier work.
void copy_to_host(void* to, const void* from, std::size_t bytes);
void set_to_zero(void* memory, std::size_t bytes);

/// Counts the device's multiprocessors, each of which runs blocks of threads on its own.
std::size_t multiprocessors();

/// This is `cublasGemmEx` with an alpha of 1: C = op(A) op(B) + beta C, all column-major, with C m by n. It
/// sums in floats, and C holds floats or `Float16`.
template <typename Out>
void gemm(bool transa, bool transb, int m, int n, int k, const Float16* a, int lda, const Float16* b, int ldb,
          float beta, Out* c, int ldc);

/// Throws the `Error` for a call that has failed on the device.
[[noreturn]] void fail(const char* call, const char* reason);
/// Throws the `Error` for a job that needs `more` bytes than it holds, and cannot have them.
[[noreturn]] void fail_for_room(std::size_t more);

}  // namespace forelink::gpu
