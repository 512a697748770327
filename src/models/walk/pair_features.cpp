#include "models/walk/pair_features.h"

#include <cmath>

#include "compute/dense.h"

namespace forelink {

void PairFeatures::write(std::uint32_t i, std::uint32_t j, const TileWalks& walks, std::size_t place,
                         std::span<float> out) const {
  auto next = out.begin();
  for (std::size_t f = 0; f < sources.size(); ++f) {
    *next++ = std::log(1 + (walks[sources[f]][place] * scales(i, f) * scales(j, f)));
  }
  const float common = walks[common_neighbors][place];
  *next++ = std::log(1 + (100 * common / (degree(i) + degree(j) - common)));
  for (const Matrix* matrix : vectors) *next++ = dot(matrix->row(i), matrix->row(j));
  for (std::size_t t = 0; t < gaps; ++t) *next++ = std::abs(traits(i, t) - traits(j, t));
  for (std::size_t t = 0; t < traits.columns(); ++t) *next++ = traits(i, t) + traits(j, t);
}

}  // namespace forelink
