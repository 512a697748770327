#pragma once

#include "compute/cuda/dense.h"

namespace forelink::gpu {

/// to = factor * from. Columns that only `to` has become zero. Neither is transposed.
void narrow(const DenseOf<float>& from, const Dense& to, float factor = 1);
void widen(DeviceSpan<const Float16> from, DeviceSpan<float> to);
void scale(DeviceSpan<float> values, float factor);
void fill_ones(DeviceSpan<Float16> values);

}  // namespace forelink::gpu
