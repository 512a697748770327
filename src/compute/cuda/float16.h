#pragma once

#include <cstddef>
#include <cstdint>

namespace forelink::gpu {

/// An IEEE half-precision number. It has TF32's 10 bits of fraction in half the bytes, but it ends at 65,504
/// and loses digits below 6e-5. It only stores values: all arithmetic is in floats.
struct Float16 {
  std::uint16_t bits;
};

/// One thread's part of a row, which as `Float16` is one load of 128 bits.
struct alignas(16) Octet {
  static constexpr std::size_t kCount = 8;
  float values[kCount];
};

}  // namespace forelink::gpu
