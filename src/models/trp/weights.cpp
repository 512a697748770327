#include "models/trp/weights.h"

#include <cmath>

#include "base/random.h"

namespace forelink {

TrpWeights::TrpWeights(std::size_t features, bool max_pool) {
  for (std::size_t layer = 0; layer < 2; ++layer) {
    const std::size_t inputs = layer == 0 ? features : kTrpWidth;
    shapes_[of_layer(layer, kOwn)] = {inputs, kTrpHalf};
    shapes_[of_layer(layer, kNear)] = {max_pool ? kTrpWidth : inputs, kTrpHalf};
    shapes_[of_layer(layer, kPool)] = {max_pool ? inputs : 0, kTrpWidth};
    shapes_[of_layer(layer, kPoolBias)] = {max_pool ? 1U : 0U, kTrpWidth};
  }
  shapes_[kGruInput] = shapes_[kGruState] = {kTrpWidth, kGateWidth};
  shapes_[kGruBias] = {1, kGateWidth};
  shapes_[kHead] = {kTrpWidth, 1};
  shapes_[kHeadBias] = {1, 1};
  std::size_t size = 0;
  for (Shape& shape : shapes_) {
    shape.start = size;
    size += shape.rows * shape.columns;
  }
  all_ = Matrix(1, size);
}

MatrixView TrpWeights::view(Part part) const {
  const Shape& shape = shapes_[part];
  return {all_.values().data() + shape.start, shape.rows, shape.columns, shape.columns, 1};
}

std::span<float> TrpWeights::values(Part part) {
  return all_.values().subspan(shapes_[part].start, shapes_[part].rows * shapes_[part].columns);
}

void TrpWeights::randomize(std::uint64_t seed) {
  Random random(seed);
  for (const Shape& shape : shapes_) {
    const float bound = shape.rows > 1 ? std::sqrt(6.0F / static_cast<float>(shape.rows + shape.columns)) : 0;
    for (float& value : all_.values().subspan(shape.start, shape.rows * shape.columns))
      value = random.symmetric(bound);
  }
}

}  // namespace forelink
