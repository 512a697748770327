// On macOS the 64-bit integers are `long long`, while `size_t` is `unsigned long`, so a call such as
// `std::min(size, count)` that compiles on Linux may not compile there. Included before any other header,
// this gives glibc the same types, for a check of the syntax alone.
#pragma once

#define _BITS_STDINT_INTN_H 1
#define _BITS_STDINT_UINTN_H 1

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned int;
using uint64_t = unsigned long long;
