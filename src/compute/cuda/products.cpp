#include "compute/cuda/products.h"

#include "compute/cuda/array.h"

namespace forelink::gpu {
namespace {

int stored_row_length(const Dense& matrix) {
  return as_index(matrix.is_transposed ? matrix.rows : matrix.columns);
}

}  // namespace

Dense Dense::transposed() const {
  Dense result = *this;
  std::swap(result.rows, result.columns);
  result.is_transposed = !is_transposed;
  return result;
}

void multiply(const Dense& a, const Dense& b, DeviceSpan<float> out, Precision precision, bool accumulate) {
  if (a.columns != b.rows || out.size() != a.rows * b.columns) fail("a product", "the shapes do not fit");
  if (out.size() == 0) return;
  if (a.columns == 0) {
    if (!accumulate) set_to_zero(out.address(), out.size() * sizeof(float));
    return;
  }
  // A row-major matrix is its transpose in column-major order, so cuBLAS is asked for out' = b' a'.
  sgemm(precision, b.is_transposed, a.is_transposed, as_index(b.columns), as_index(a.rows),
        as_index(a.columns), b.values.address(), stored_row_length(b), a.values.address(),
        stored_row_length(a), accumulate ? 1 : 0, out.address(), as_index(b.columns));
}

void multiply(const SparseSpan<float>& a, const Dense& b, DeviceSpan<float> out) {
  const std::size_t rows = a.starts.size() - 1;
  if (b.is_transposed || out.size() != rows * b.columns) fail("a sparse product", "the shapes do not fit");
  if (out.size() == 0) return;
  set_to_zero(out.address(), out.size() * sizeof(float));
  if (a.columns.size() == 0) return;
  spmm(as_index(rows), as_index(b.rows), as_index(a.columns.size()), a.starts.address(), a.columns.address(),
       a.values.address(), as_index(b.columns), b.values.address(), out.address());
}

}  // namespace forelink::gpu
