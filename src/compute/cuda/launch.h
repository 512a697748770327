#pragma once

// The kernel files, *.cu, include this. nvcc compiles them for the GPU, and the tests compile the same files
// as plain C++. They and their headers keep to C++17, since nvcc 12.0
// crashes on parts of C++20.

#include <cmath>
#include <cstdint>

#include "compute/cuda/runtime.h"
#include "compute/cuda/span.h"

// An array stays in a thread's registers only if the loops over it are unrolled. Unrolling the loops around
// those as well would mostly cost compile time.
#ifdef __CUDA_ARCH__
#define FORELINK_UNROLL _Pragma("unroll")
#define FORELINK_NO_UNROLL _Pragma("unroll 1")
// This lets the loads of a few rounds wait for the memory together.
#define FORELINK_OVERLAP _Pragma("unroll 4")
#else
#define FORELINK_UNROLL
#define FORELINK_NO_UNROLL
#define FORELINK_OVERLAP
#endif

namespace forelink::gpu {

template <typename T>
FORELINK_DEVICE inline T& DeviceSpan<T>::operator[](std::size_t index) const {
#ifndef __CUDACC__
  if (index >= size_) [[unlikely]]
    fail("a kernel", "an index is beyond its array");
#endif
  return address_[index];
}

/// Runs `body(k)` for each place in an `Octet`.
template <typename Body>
FORELINK_DEVICE inline void for_octet(Body body) {
  FORELINK_UNROLL
  for (std::size_t k = 0; k < Octet::kCount; ++k) body(k);
}

#ifdef __CUDACC__
/// Throws if the last kernel could not be started.
inline void check_launch() {
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess)
    fail("a kernel", cudaGetErrorString(status));
}

/// Starts a kernel with at least this many threads. The call may return before the kernel has run.
template <typename... Arguments>
void start_kernel(void (*kernel)(Arguments...), std::size_t threads, Arguments... arguments) {
  constexpr std::size_t kPerBlock = 256;
  if (threads == 0) return;
  kernel<<<(threads + kPerBlock - 1) / kPerBlock, kPerBlock>>>(arguments...);
  check_launch();
}

__device__ inline std::size_t thread_number() {
  return (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
}

template <typename Body>
__global__ void element_kernel(std::size_t count, Body body) {
  if (thread_number() < count) body(thread_number());
}

template <std::size_t Lanes, typename Measure, typename Finish>
__global__ void row_kernel(std::size_t rows, Measure measure, Finish finish) {
  const std::size_t i = thread_number();
  const bool has_row = i / Lanes < rows;
  float sum = has_row ? measure(i / Lanes, i % Lanes) : 0;
  for (int distance = Lanes / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (has_row) finish(i / Lanes, i % Lanes, sum);
}
#endif

/// Runs `body(i)` for each i below `count`, in any order. No two of them may write to the same place.
template <typename Body>
void launch(std::size_t count, Body body) {
#ifdef __CUDACC__
  start_kernel(element_kernel<Body>, count, count, body);
#else
  for (std::size_t i = 0; i < count; ++i) body(i);
#endif
}

/// Sums `measure(row, lane)` over each row's lanes, and then runs `finish(row, lane, sum)` for each of them.
/// The lanes are a power of 2, and at most a warp's 32.
template <std::size_t Lanes, typename Measure, typename Finish>
void launch_rows(std::size_t rows, Measure measure, Finish finish) {
#ifdef __CUDACC__
  start_kernel(row_kernel<Lanes, Measure, Finish>, rows * Lanes, rows, measure, finish);
#else
  launch(rows, [=](std::size_t row) {
    float sum = 0;
    for (std::size_t lane = 0; lane < Lanes; ++lane) sum += measure(row, lane);
    for (std::size_t lane = 0; lane < Lanes; ++lane) finish(row, lane, sum);
  });
#endif
}

}  // namespace forelink::gpu
