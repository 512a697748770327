#include "compute/cuda/convert.h"
#include "compute/cuda/products.h"
#include "compute/cuda/reduce_rows.h"

namespace forelink::gpu {

void multiply(SparseSpan<float> a, const Dense& b, const Dense& out, DeviceSpan<Octet> work) {
  if (out.rows != a.starts.size() - 1 || out.columns != b.columns || b.columns % Octet::kCount != 0)
    fail("a sparse product", "the shapes do not fit");
  reduce_rows(
      a, b.columns / Octet::kCount, work,
      [=] FORELINK_DEVICE(int, int entry, std::size_t lane, Octet& sum) {
        const float factor = a.values[entry];
        const Octet octet = load_octet(b.values, (a.columns[entry] * b.stride) + (lane * Octet::kCount));
        for_octet([&](std::size_t k) { sum.values[k] += factor * octet.values[k]; });
      },
      AddOctet{},
      [=] FORELINK_DEVICE(int row, std::size_t lane, const Octet& sum) {
        store_octet(sum, out.values, (row * out.stride) + (lane * Octet::kCount));
      });
}

}  // namespace forelink::gpu
