#pragma once

// Kernels convert between floats and `Float16` with these. The host's versions give the same bits as a GPU's.

#include <cmath>
#include <cstring>

#include "compute/cuda/float16.h"
#include "compute/cuda/span.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

namespace forelink::gpu {

#ifdef __CUDACC__

__device__ inline Float16 narrowed(float value) {
  return {__half_as_ushort(__float2half_rn(value))};
}

__device__ inline float widened(Float16 value) {
  return __half2float(__ushort_as_half(value.bits));
}

/// Returns two `Float16` in one word.
__device__ inline std::uint32_t narrowed(float low, float high) {
  const __half2 both = __floats2half2_rn(low, high);
  return reinterpret_cast<const std::uint32_t&>(both);
}

/// `at` is a multiple of 8.
__device__ inline Octet load_octet(DeviceSpan<const Float16> values, std::size_t at) {
  const uint4 words = *reinterpret_cast<const uint4*>(values.address() + at);
  const auto both = [](std::uint32_t word) { return __half22float2(reinterpret_cast<const __half2&>(word)); };
  const float2 x = both(words.x), y = both(words.y), z = both(words.z), w = both(words.w);
  return {{x.x, x.y, y.x, y.y, z.x, z.y, w.x, w.y}};
}

__device__ inline void store_octet(const Octet& octet, DeviceSpan<Float16> values, std::size_t at) {
  const float* x = octet.values;
  *reinterpret_cast<uint4*>(values.address() + at) = {narrowed(x[0], x[1]), narrowed(x[2], x[3]),
                                                      narrowed(x[4], x[5]), narrowed(x[6], x[7])};
}

/// Writes a `Packet` of words in one access.
template <typename Words>
__device__ inline void store_packet(const Words& words, Float16* address) {
  *reinterpret_cast<Words*>(address) = words;
}

#else

inline Float16 narrowed(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  const std::uint32_t sign = (bits >> 16U) & 0x8000U;
  const float size = std::abs(value);
  if (std::isnan(value)) return {0x7FFF};
  if (size >= 65'520) return {static_cast<std::uint16_t>(sign | 0x7C00U)};
  if (size < 0x1p-14F) return {static_cast<std::uint16_t>(sign | std::lrint(size * 0x1p24F))};
  // The exponent's bias falls from 127 to 15, and 13 bits are rounded off, with a tie going to the even.
  bits = (bits & 0x7FFFFFFFU) - (112U << 23U);
  return {static_cast<std::uint16_t>(sign | ((bits + 0xFFFU + ((bits >> 13U) & 1U)) >> 13U))};
}

inline float widened(Float16 value) {
  const std::uint32_t rest = value.bits & 0x7FFFU;
  const std::uint32_t bits = (rest << 13U) + ((rest < 0x7C00U ? 112U : 224U) << 23U);
  float size = 0;
  std::memcpy(&size, &bits, sizeof size);
  if (rest < 0x400U) size = static_cast<float>(rest) * 0x1p-24F;
  return rest == value.bits ? size : -size;
}

inline std::uint32_t narrowed(float low, float high) {
  return narrowed(low).bits | (std::uint32_t{narrowed(high).bits} << 16U);
}

// These two throw where a GPU would fault.
inline void require_aligned(const Float16* address, std::size_t bytes) {
  if (reinterpret_cast<std::uintptr_t>(address) % bytes != 0)
    throw std::logic_error("a wide access is not aligned");
}

inline void require_octet(std::size_t size, const Float16* first, std::size_t at) {
  if (at + Octet::kCount > size) throw std::out_of_range("an octet is beyond its array");
  require_aligned(first + at, Octet::kCount * sizeof(Float16));
}

inline Octet load_octet(DeviceSpan<const Float16> values, std::size_t at) {
  require_octet(values.size(), values.address(), at);
  Octet octet{};
  for (std::size_t k = 0; k < Octet::kCount; ++k) octet.values[k] = widened(values.address()[at + k]);
  return octet;
}

inline void store_octet(const Octet& octet, DeviceSpan<Float16> values, std::size_t at) {
  require_octet(values.size(), values.address(), at);
  for (std::size_t k = 0; k < Octet::kCount; ++k) values.address()[at + k] = narrowed(octet.values[k]);
}

template <typename Words>
void store_packet(const Words& words, Float16* address) {
  require_aligned(address, sizeof words);
  std::memcpy(address, &words, sizeof words);
}

#endif

}  // namespace forelink::gpu
