#include "pu/variational_prior.h"

#include <cmath>
#include <iostream>

#include "support.h"

namespace forelink::test {
namespace {

constexpr std::size_t kDimensions = 128;
constexpr std::size_t kRows = 4000;
constexpr std::size_t kBatch = 500;

class KnownPrior : public testing::TestWithParam<double> {};

TEST_P(KnownPrior, IsEstimatedFromTwoGaussiansFourApart) {
  Random random(7);
  Matrix rows(kRows, kDimensions);
  std::vector<std::uint8_t> labeled(kRows);
  for (std::size_t i = 0; i < kRows; ++i) {
    const bool positive = static_cast<double>(i % 10) < (10 * GetParam()) - 0.5;
    labeled[i] = positive && random.uniform() < 0.3 ? 1 : 0;
    for (float& value : rows.row(i))
      value = static_cast<float>(random.normal() + (positive ? 4 / std::sqrt(kDimensions) : 0));
  }
  VariationalPrior prior(rows, labeled);
  for (std::size_t step = 1; step <= 300; ++step) {
    const MixtureNoise noise(prior.parameters, random);
    const MixtureDraw draw(prior.parameters, noise);
    MixtureSums sums(kDimensions);
    for (std::size_t k = 0; k < kBatch; ++k) {
      const std::size_t i = random.below(kRows);
      draw.add(rows.row(i), labeled[i] != 0, sums);
    }
    prior.step(draw, sums, kRows, step);
  }
  std::cout << "estimate " << prior.estimate() << '\n';
  EXPECT_NEAR(prior.estimate(), GetParam(), 0.03);
}

INSTANTIATE_TEST_SUITE_P(Shares, KnownPrior, testing::Values(0.1, 0.3, 0.5, 0.7));

TEST(GammaNoise, DrawsHaveTheMeanVarianceAndSlopeOfAGamma) {
  constexpr int kDraws = 40'000;
  Random random(1);
  for (const double shape : {0.5, 3.0, 200.0}) {
    double mean = 0;
    double variance = 0;
    double slope = 0;
    for (int k = 0; k < kDraws; ++k) {
      const auto value = GammaNoise(shape, random).at(shape);
      const double draw = std::exp(value.log);
      mean += draw / kDraws;
      variance += (draw - shape) * (draw - shape) / kDraws;
      slope += draw * value.slope / shape / kDraws;
    }
    EXPECT_NEAR(mean / shape, 1, 0.02);
    EXPECT_NEAR(variance / shape, 1, 0.06);
    EXPECT_NEAR(slope, 1, 0.03);
  }
}

}  // namespace
}  // namespace forelink::test
