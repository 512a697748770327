#pragma once

#include <cstdint>
#include <span>

#include "pu/mixture.h"

namespace forelink {

/// Estimates the positive prior by fitting the mixture to batches of embeddings, a step of Adam for each.
/// Its state is three matrices, so that a checkpoint can hold it.
struct VariationalPrior {
  VariationalPrior() = default;
  /// Starts one component on the labeled rows and the other on the rest.
  VariationalPrior(const Matrix& embeddings, std::span<const std::uint8_t> labeled);

  [[nodiscard]] bool started() const { return parameters.rows() > 0; }
  /// `number` counts the steps from 1, and `population` is the size of the set that the batches come from.
  /// Returns the negative ELBO before the step.
  double step(const MixtureDraw& draw, const MixtureSums& sums, double population, std::size_t number);
  /// Equation 8: the posterior mean weight of the component that explains most of the labeled embeddings.
  [[nodiscard]] double estimate() const;

  Matrix parameters;
  Matrix moments;
  /// |C_1| and |C_2| over the recent batches.
  Matrix wins;
};

}  // namespace forelink
