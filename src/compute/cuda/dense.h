#pragma once

#include <utility>

#include "compute/cuda/float16.h"
#include "compute/cuda/span.h"

namespace forelink::gpu {

/// A row-major matrix on the device, or the transpose of one.
template <typename T>
struct DenseOf {
  /// Takes as many rows as the values fill.
  DenseOf(DeviceSpan<T> all, std::size_t row_length)
      : values(all), rows(all.size() / row_length), columns(row_length), stride(row_length) {}

  [[nodiscard]] DenseOf transposed() const {
    DenseOf result = *this;
    std::swap(result.rows, result.columns);
    result.is_transposed = !is_transposed;
    return result;
  }

  /// The matrix is not transposed.
  [[nodiscard]] DenseOf some_columns(std::size_t first, std::size_t count) const {
    DenseOf result = *this;
    if (rows > 0) result.values = values.part(first, ((rows - 1) * stride) + count);
    result.columns = count;
    return result;
  }

  DeviceSpan<T> values;
  std::size_t rows;
  std::size_t columns;
  /// The distance between two rows as they are stored.
  std::size_t stride;
  bool is_transposed = false;
};

using Dense = DenseOf<Float16>;

}  // namespace forelink::gpu
