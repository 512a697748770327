#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/random.h"
#include "compute/matrix.h"
#include "pu/gamma_draw.h"

namespace forelink {

// Section 3.2 of the TRP paper: embeddings are a mixture of two diagonal Gaussians, whose parameters get
// variational posteriors.
//
//   parameter            posterior                                                   prior
//   mean                 Normal(m, s^2)                                              Normal(0, 1)
//   standard deviation   square-root inverse Gamma: the precision is Gamma(a, b)     Gamma(1, 1)
//   mixing weights       Dirichlet(alpha)                                            Dirichlet(2, 2)

/// The variational parameters are a matrix with a column for each dimension, and these rows for each
/// component.
enum MixtureRow : std::uint8_t { kMean, kLogSpread, kLogShape, kLogPrecision, kRowsPerComponent };
/// The last row begins with the two log alpha. kLogPrecision is log(a / b).
inline constexpr std::size_t kConcentrationRow = 2 * kRowsPerComponent;

/// The randomness of one draw from the posteriors.
struct MixtureNoise {
  MixtureNoise(const Matrix& parameters, Random& random);

  /// These are ordered by component, and then by dimension.
  std::vector<double> normals;
  std::vector<GammaNoise> precisions;
  std::array<GammaNoise, 2> weights;
};

/// What the ELBO's gradient needs of a set of embeddings.
struct MixtureSums {
  explicit MixtureSums(std::size_t dimensions) : first(2, dimensions), second(2, dimensions) {}
  void add(const MixtureSums& other);

  std::size_t count = 0;
  double log_likelihood = 0;
  /// These sum r, r (h - mean) and r (h - mean)^2, where r is a component's responsibility for embedding h.
  std::array<double, 2> shares{};
  Matrix first;
  Matrix second;
  /// |C_1| and |C_2| of equation 8: the labeled embeddings that each component explains better.
  std::array<std::size_t, 2> labeled_wins{};
};

/// One mixture, drawn by reparameterization.
class MixtureDraw {
 public:
  /// Both arguments must outlive it.
  MixtureDraw(const Matrix& parameters, const MixtureNoise& noise);

  /// Also adds `weight` times the derivative of -log p(h) by h to `errors`, unless the weight is zero.
  void add(std::span<const float> embedding, bool is_labeled, MixtureSums& sums, float weight = 0,
           std::span<float> errors = {}) const;

  /// Returns equation 7 per embedding: KL / population - mean log-likelihood. Overwrites `gradient`, which
  /// has the shape of the parameters.
  double negative_elbo(const MixtureSums& sums, double population, Matrix& gradient) const;

 private:
  const Matrix* parameters_;
  const MixtureNoise* noise_;
  Matrix means_;
  Matrix precisions_;
  std::array<double, 2> log_weights_{};
  /// The log density of each component at its mean.
  std::array<double, 2> log_peaks_{};
};

}  // namespace forelink
