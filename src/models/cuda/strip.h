#pragma once

#include <cstdint>

#include "compute/cuda/span.h"

namespace forelink::gpu {

/// This has the layout of `Pair`, whose header needs C++20.
struct TermPair {
  std::uint32_t a;
  std::uint32_t b;
};

/// The pairs of some terms, the rows, with all the terms from `first_column` on. The pair of row r and
/// term b has the place (b - first_column) * rows + r, so that neighboring threads share b.
struct Strip {
  DeviceSpan<const std::uint32_t> rows;
  std::uint32_t first_column = 0;
  std::uint32_t terms = 0;

  [[nodiscard]] std::size_t size() const { return rows.size() * (terms - first_column); }
  [[nodiscard]] FORELINK_DEVICE std::size_t row_at(std::size_t place) const { return place % rows.size(); }
  [[nodiscard]] FORELINK_DEVICE TermPair pair_at(std::size_t place) const {
    return {rows[row_at(place)], static_cast<std::uint32_t>(first_column + (place / rows.size()))};
  }
};

}  // namespace forelink::gpu
