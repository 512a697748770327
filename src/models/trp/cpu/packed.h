#pragma once

#include "compute/matrix.h"

namespace forelink {

// TRP's matrix products, for one thread.
//
// With AVX2, 16-bit integers multiply half again as fast as floats. There each row on the left and each
// column on the right is scaled to a length just under 2^15 and rounded, so that no sum can overflow. An
// entry of the product is then off by about 1e-5 of the two lengths' product, which is finer than half
// precision. Other instruction sets use floats. Either way, a row of the product depends only on its left
// row.

/// The left side of products. It may view the matrix, which must then outlive it.
class PackedRows {
 public:
  /// Reuses the memory. One of the two strides is 1.
  void pack(MatrixView matrix);

 private:
  friend class PackedMatrix;

  MatrixView view_;
  Floats memory_;
};

/// The right side, copied into panels that the kernel reads straight through. With wide matrices this keeps a
/// panel in the first-level cache, where rows a power of two apart would evict each other.
class PackedMatrix {
 public:
  PackedMatrix() = default;
  explicit PackedMatrix(MatrixView matrix) { pack(matrix); }

  /// Reuses the memory. The columns are a multiple of 32.
  void pack(MatrixView matrix);

  /// out = a this, or out += a this. The rows of `out` are `out_stride` apart.
  void multiply(const PackedRows& a, float* out, std::size_t out_stride, bool accumulate = false) const;
  void multiply(MatrixView a, float* out, std::size_t out_stride, bool accumulate = false) const;

 private:
  std::size_t columns_ = 0;
  Floats panels_;
};

}  // namespace forelink
