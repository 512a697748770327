#pragma once

// The kernel files, *.cu, include this. nvcc compiles them for the GPU, and the tests compile the same files
// as plain C++, with Thrust's host back end. They and their headers keep to C++17, since nvcc 12.0
// crashes on parts of C++20.

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cmath>
#include <cstdint>

#include "compute/cuda/runtime.h"
#include "compute/cuda/span.h"

// An array stays in a thread's registers only if the loops over it are unrolled. Unrolling the loops around
// those as well would mostly cost compile time.
#ifdef __CUDA_ARCH__
#define FORELINK_UNROLL _Pragma("unroll")
#define FORELINK_NO_UNROLL _Pragma("unroll 1")
#else
#define FORELINK_UNROLL
#define FORELINK_NO_UNROLL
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

/// Runs `work(policy)`, which calls Thrust. On a GPU the call may return before the kernel has run.
template <typename Work>
auto with_thrust(Work work) {
#ifdef __CUDACC__
  try {
    return work(thrust::cuda::par_nosync);
  } catch (const std::exception& error) {
    fail("a kernel", error.what());
  }
#else
  return work(thrust::device);
#endif
}

/// Runs `body(i)` for each i below `count`, in any order. No two of them may write to the same place.
template <typename Body>
void launch(std::size_t count, Body body) {
  if (count == 0) return;
  with_thrust([&](auto policy) {
    thrust::for_each_n(policy, thrust::counting_iterator<std::int64_t>(0), static_cast<std::int64_t>(count),
                       body);
  });
}

}  // namespace forelink::gpu
