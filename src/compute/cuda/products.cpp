#include "compute/cuda/products.h"

#include "compute/cuda/array.h"

namespace forelink::gpu {

template <typename Out>
void multiply(const Dense& a, const Dense& b, const DenseOf<Out>& out, bool accumulate) {
  if (a.columns != b.rows || out.rows != a.rows || out.columns != b.columns || out.is_transposed)
    fail("a product", "the shapes do not fit");
  if (out.rows == 0 || (a.columns == 0 && accumulate)) return;
  // A row-major matrix is its transpose in column-major order, so cuBLAS is asked for out' = b' a'.
  gemm(b.is_transposed, a.is_transposed, as_index(b.columns), as_index(a.rows), as_index(a.columns),
       b.values.address(), as_index(b.stride), a.values.address(), as_index(a.stride), accumulate ? 1 : 0,
       out.values.address(), as_index(out.stride));
}

template void multiply(const Dense&, const Dense&, const DenseOf<float>&, bool);
template void multiply(const Dense&, const Dense&, const Dense&, bool);

}  // namespace forelink::gpu
