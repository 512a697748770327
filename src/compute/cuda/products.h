#pragma once

#include "compute/cuda/runtime.h"
#include "compute/cuda/span.h"

namespace forelink::gpu {

/// A row-major matrix on the device, or the transpose of one.
struct Dense {
  /// Takes as many rows as the values fill.
  Dense(DeviceSpan<float> all, std::size_t row_length)
      : values(all), rows(all.size() / row_length), columns(row_length) {}

  [[nodiscard]] Dense transposed() const;

  DeviceSpan<float> values;
  std::size_t rows;
  std::size_t columns;
  bool is_transposed = false;
};

/// out = a b, or out += a b. `out` is row-major, and has exactly the product's size.
void multiply(const Dense& a, const Dense& b, DeviceSpan<float> out, Precision precision,
              bool accumulate = false);

/// out = a b. `b` is not transposed.
void multiply(const SparseSpan<float>& a, const Dense& b, DeviceSpan<float> out);

}  // namespace forelink::gpu
