#pragma once

#include <array>

#include "base/random.h"

namespace forelink {

/// The randomness of one Gamma(shape, 1) draw, kept apart from the shape so that the draw can be
/// differentiated.
///
/// Marsaglia and Tsang's transform of a normal draws Gamma(shape + B), and B uniform draws bring that down to
/// the shape (Naesseth et al. 2017). The draw is exact. Its derivative leaves out the rejection step, which
/// at shape + B rejects under one draw in 200.
class GammaNoise {
 public:
  static constexpr int kBoost = 6;

  GammaNoise() = default;
  GammaNoise(double shape, Random& random);

  struct Value {
    double log;
    /// d log(draw) / d log(shape).
    double slope;
  };
  [[nodiscard]] Value at(double shape) const;

  double normal = 0;
  std::array<double, kBoost> log_uniforms{};
};

}  // namespace forelink
