#include "compute/cuda/elements.h"

#include "compute/cuda/convert.h"
#include "compute/cuda/launch.h"

namespace forelink::gpu {

void narrow(const DenseOf<float>& from, const Dense& to, float factor) {
  launch(from.rows * to.columns, [=] FORELINK_DEVICE(std::size_t i) {
    const std::size_t row = i / to.columns;
    const std::size_t column = i % to.columns;
    to.values[(row * to.stride) + column] =
        narrowed(column < from.columns ? factor * from.values[(row * from.stride) + column] : 0);
  });
}

void widen(DeviceSpan<const Float16> from, DeviceSpan<float> to) {
  launch(from.size(), [=] FORELINK_DEVICE(std::size_t i) { to[i] = widened(from[i]); });
}

void scale(DeviceSpan<float> values, float factor) {
  launch(values.size(), [=] FORELINK_DEVICE(std::size_t i) { values[i] *= factor; });
}

void fill_ones(DeviceSpan<Float16> values) {
  launch(values.size(), [=] FORELINK_DEVICE(std::size_t i) { values[i] = narrowed(1); });
}

}  // namespace forelink::gpu
