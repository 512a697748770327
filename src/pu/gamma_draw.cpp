#include "pu/gamma_draw.h"

#include <cmath>

namespace forelink {

GammaNoise::GammaNoise(double shape, Random& random) {
  const double d = shape + kBoost - (1.0 / 3);
  for (bool rejected = true; rejected;) {
    normal = random.normal();
    const double v = std::pow(1 + (normal / std::sqrt(9 * d)), 3);
    rejected = v <= 0 || -random.exponential() >= (normal * normal / 2) + (d * (1 - v + std::log(v)));
  }
  for (double& value : log_uniforms) value = -random.exponential();
}

GammaNoise::Value GammaNoise::at(double shape) const {
  const double d = shape + kBoost - (1.0 / 3);
  const double step = normal / std::sqrt(9 * d);
  Value value{std::log(d) + (3 * std::log1p(step)), (1 - (1.5 * step / (1 + step))) / d};
  for (int k = 0; k < kBoost; ++k) {
    value.log += log_uniforms[k] / (shape + k);
    value.slope -= log_uniforms[k] / ((shape + k) * (shape + k));
  }
  value.slope *= shape;
  return value;
}

}  // namespace forelink
