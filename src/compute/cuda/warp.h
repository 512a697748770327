#pragma once

// What the threads of a block do together, and the other instructions that a fused kernel needs. For the
// host, the tests define these in `emulated_block.cpp`.

#include <cstdint>

#include "compute/cuda/float16.h"
#include "compute/cuda/span.h"

namespace forelink::gpu {

/// Values that a thread reads or writes in one access.
template <typename T, int Count>
struct alignas(Count * sizeof(T)) Packet {
  T values[Count];
};
/// Each word has two `Float16`.
using OctetWords = Packet<std::uint32_t, 4>;

// The tensor cores multiply 16 by 16 `Float16` with 16 by 8, into floats. Thread 4 g + t of a warp holds the
// sums of rows g and g + 8 in columns 2 t and 2 t + 1. Of the right side it holds column g, in rows 2 t and 2
// t + 1 and in those 8 further on.
struct LeftFragment {
  std::uint32_t words[4];
};
struct RightFragment {
  std::uint32_t words[2];
};

FORELINK_DEVICE std::uint32_t thread_in_block();
/// Waits for all the block's threads. Its warps may call this from different places.
FORELINK_DEVICE void meet_other_warps();
/// Returns the value of the warp's thread whose number differs in these bits.
FORELINK_DEVICE float value_across(float value, int bits);
/// Thread i of a warp gives the address of row i % 16 at column 8 (i / 16), in shared memory.
FORELINK_DEVICE LeftFragment load_left(const Float16* address);
/// sums += a b.
FORELINK_DEVICE void multiply_add(const LeftFragment& a, const RightFragment& b, float (&sums)[4]);

/// Reads past the nearest cache, which is left to what will be read again.
FORELINK_DEVICE OctetWords load_once(const Float16* address);
/// Returns the larger of each two `Float16`.
FORELINK_DEVICE std::uint32_t larger_of(std::uint32_t x, std::uint32_t y);
/// The hardware's tanh, whose relative error is at most that of rounding to `Float16`.
FORELINK_DEVICE float quick_tanh(float x);

#ifdef __CUDACC__

__device__ inline std::uint32_t thread_in_block() {
  return threadIdx.x;
}

__device__ inline void meet_other_warps() {
  asm volatile("barrier.sync 0;" ::: "memory");
}

__device__ inline float value_across(float value, int bits) {
  return __shfl_xor_sync(~0U, value, bits);
}

__device__ inline LeftFragment load_left(const Float16* address) {
  LeftFragment a;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a.words[0]), "=r"(a.words[1]), "=r"(a.words[2]), "=r"(a.words[3])
               : "r"(static_cast<std::uint32_t>(__cvta_generic_to_shared(address)))
               : "memory");
  return a;
}

__device__ inline void multiply_add(const LeftFragment& a, const RightFragment& b, float (&sums)[4]) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
      "{%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.words[0]), "r"(a.words[1]), "r"(a.words[2]), "r"(a.words[3]), "r"(b.words[0]), "r"(b.words[1]));
#else
#pragma unroll
  for (int k = 0; k < 2; ++k) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.words[2 * k]), "r"(a.words[(2 * k) + 1]), "r"(b.words[k]));
  }
#endif
}

__device__ inline OctetWords load_once(const Float16* address) {
  const uint4 words = __ldcg(reinterpret_cast<const uint4*>(address));
  return {{words.x, words.y, words.z, words.w}};
}

__device__ inline std::uint32_t larger_of(std::uint32_t x, std::uint32_t y) {
  std::uint32_t mask;
  asm("set.gt.u32.f16x2 %0, %1, %2;" : "=r"(mask) : "r"(x), "r"(y));
  return (x & mask) | (y & ~mask);
}

__device__ inline float quick_tanh(float x) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

#endif

}  // namespace forelink::gpu
