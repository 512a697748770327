#include "compute/adam.h"

#include <cmath>

namespace forelink {

void adam_update(const AdamStep& step, std::span<const float> gradient, Matrix& moments,
                 std::span<float> parameters) {
  constexpr float kBeta1 = 0.9F;
  constexpr float kBeta2 = 0.999F;
  const auto number = static_cast<double>(step.number);
  const auto shrink = static_cast<float>(1 - (step.rate * step.weight_decay));
  const auto stride = static_cast<float>(step.rate / (1 - std::pow(kBeta1, number)));
  const auto second_scale = static_cast<float>(1 / (1 - std::pow(kBeta2, number)));
  const float scale = step.gradient_scale;
  const auto first = moments.row(0);
  const auto second = moments.row(1);
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    const float slope = gradient[k] * scale;
    first[k] = (kBeta1 * first[k]) + ((1 - kBeta1) * slope);
    second[k] = (kBeta2 * second[k]) + ((1 - kBeta2) * slope * slope);
    parameters[k] =
        (parameters[k] * shrink) - (stride * first[k] / (std::sqrt(second[k] * second_scale) + 1e-8F));
  }
}

}  // namespace forelink
