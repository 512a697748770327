#pragma once

#include "compute/cuda/dense.h"

namespace forelink::gpu {

/// out = a b, or out += a b, summed in floats. `out` holds floats or `Float16`, and is not transposed.
template <typename Out>
void multiply(const Dense& a, const Dense& b, const DenseOf<Out>& out, bool accumulate = false);

/// out = a b. `b` and `out` are not transposed, and have whole octets. `work` is as `reduce_rows` takes it.
void multiply(SparseSpan<float> a, const Dense& b, const Dense& out, DeviceSpan<Octet> work);

}  // namespace forelink::gpu
