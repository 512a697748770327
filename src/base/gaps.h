#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace forelink {

// Ascending numbers are small when each is written as its gap from the one before, in LEB128: seven bits to a
// byte, the lowest first, with the top bit set in all bytes but the last.

template <typename Bytes>
void append_number(std::uint32_t number, Bytes& bytes) {
  for (; number >= 0x80U; number >>= 7U) bytes.push_back(static_cast<std::byte>(number | 0x80U));
  bytes.push_back(static_cast<std::byte>(number));
}

/// Reads a number from the front of the bytes, and drops it from them. A number that is cut short ends there.
inline std::uint32_t take_number(std::span<const std::byte>& bytes) {
  std::uint32_t number = 0;
  std::size_t used = 0;
  for (unsigned shift = 0; used < bytes.size() && shift < 32; shift += 7) {
    const auto byte = static_cast<std::uint32_t>(bytes[used++]);
    number |= (byte & 0x7FU) << shift;
    if (byte < 0x80U) break;
  }
  bytes = bytes.subspan(used);
  return number;
}

template <typename Bytes>
void append_gaps(std::span<const std::uint32_t> ascending, Bytes& bytes) {
  std::uint32_t last = 0;
  for (const auto number : ascending) {
    append_number(number - last, bytes);
    last = number;
  }
}

/// Calls `visit(number)` for the numbers below `end`, in order.
template <typename Visit>
void visit_gaps(std::span<const std::byte> bytes, Visit visit, std::uint32_t end = UINT32_MAX) {
  for (std::uint32_t number = 0; !bytes.empty();) {
    number += take_number(bytes);
    if (number >= end) return;
    visit(number);
  }
}

}  // namespace forelink
