#pragma once

#include <cstddef>

namespace forelink {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

// docs/inputs.md states these.
inline constexpr std::size_t kMaxRecordBytes = 16 * kMebibyte;
inline constexpr std::size_t kMaxNesting = 256;
/// A workbook's text is held whole, since any cell may refer to any of it.
inline constexpr std::size_t kMaxWorkbookText = 256 * kMebibyte;
/// Papers compress about tenfold. The ratio is checked once `kUnpackedWithoutCheck` bytes are out.
inline constexpr std::size_t kMaxCompressionRatio = 500;
inline constexpr std::size_t kUnpackedWithoutCheck = 64 * kMebibyte;

}  // namespace forelink
