#include "compute/dense.h"

#include <cmath>
#include <numeric>

#include "compute/svd.h"
#include "models/walk/network.h"
#include "support.h"

namespace forelink::test {
namespace {

void expect_near(const Matrix& actual, const Dense& expected, double factor = 1) {
  for (std::size_t i = 0; i < actual.rows(); ++i) {
    for (std::size_t j = 0; j < actual.columns(); ++j)
      ASSERT_NEAR(actual(i, j), factor * expected[i][j], 1e-4);
  }
}

SparseMatrix sparse(const Matrix& matrix) {
  SparseMatrix result{{}, matrix.columns(), {}};
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    for (std::uint32_t j = 0; j < matrix.columns(); ++j) {
      if (matrix(i, j) == 0) continue;
      result.pattern.columns.push_back(j);
      result.values.push_back(matrix(i, j));
    }
    result.pattern.end_row();
  }
  return result;
}

TEST(Dense, ProductsMatchPlainLoopsAtAnyShape) {
  on_each_target([] {
    Random random(1);
    for (int trial = 0; trial < 40; ++trial) {
      Matrix a = random_matrix(1 + random.below(20), 1 + random.below(30), random);
      for (float& value : a.values()) value = random.below(2) == 0 ? 0 : value;
      const Matrix b = random_matrix(a.columns(), 1 + random.below(170), random);
      const Dense expected = product(dense(a), dense(b));
      Matrix out = random_matrix(a.rows(), b.columns(), random);
      multiply(a.view(), b.view(), out.values());
      expect_near(out, expected);
      multiply(transpose(a.view()).view().transposed(), b.view(), out.values(), true);
      expect_near(out, expected, 2);
      multiply(transpose(transpose(sparse(a))), b, 0, a.rows(), out);
      expect_near(out, expected);
      EXPECT_NEAR(dot(b.row(0), b.row(0)), product(dense(b), dense(transpose(b.view())))[0][0], 1e-3);
    }
  });
}

/// Rows whose leading singular directions are known: `strong` of them, and much weaker ones beside.
TEST(Svd, CosinesAreThoseOfTheLeadingSubspace) {
  constexpr std::size_t kStrong = 12;
  Random random(2);
  const Matrix signal = random_matrix(300, kStrong, random);
  Matrix x(300, 200);
  for (std::size_t i = 0; i < x.rows(); ++i) {
    for (std::size_t j = 0; j < x.columns(); ++j)
      x(i, j) = j < kStrong ? signal(i, j) : random.symmetric(0.01F);
  }
  std::ranges::fill(x.row(7), 0.0F);
  const Matrix vectors = svd_directions({}, sparse(x), kStrong, 0);
  ASSERT_EQ(vectors.columns(), kStrong);
  EXPECT_EQ(dot(vectors.row(7), vectors.row(7)), 0);
  for (std::size_t i = 8; i < 100; ++i) {
    const float lengths = std::sqrt(dot(signal.row(i), signal.row(i)) * dot(signal.row(0), signal.row(0)));
    EXPECT_NEAR(dot(vectors.row(i), vectors.row(0)), dot(signal.row(i), signal.row(0)) / lengths, 2e-3);
  }
  EXPECT_EQ(svd_directions({.threads = 1}, sparse(x), kStrong, 0),
            svd_directions({.threads = 3}, sparse(x), kStrong, 0));
}

TEST(Svd, ARankAboveTheMatrixOwnLosesNothing) {
  Random random(3);
  Matrix x(150, 120);
  multiply(random_matrix(150, 3, random).view(), random_matrix(3, 120, random).view(), x.values());
  const Matrix vectors = svd_directions({}, sparse(x), 60, 0);
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const float lengths = std::sqrt(dot(x.row(i), x.row(i)) * dot(x.row(0), x.row(0)));
    EXPECT_NEAR(dot(vectors.row(i), vectors.row(0)), dot(x.row(i), x.row(0)) / lengths, 2e-3);
  }
}

/// The network in double precision, written from its definition.
double plain_logit(const Dense& parameters, std::vector<double> values) {
  std::size_t row = 0;
  for (int layer = 0; layer < 2; ++layer) {
    std::vector<double> next = parameters[row + values.size()];
    for (std::size_t unit = 0; unit < kHiddenUnits; ++unit) {
      for (std::size_t k = 0; k < values.size(); ++k) next[unit] += values[k] * parameters[row + k][unit];
      next[unit] *= std::clamp((next[unit] / 6) + 0.5, 0.0, 1.0);
    }
    row += values.size() + 1;
    values = next;
  }
  return std::inner_product(values.begin(), values.end(), parameters[row].begin(), parameters[row + 1][0]);
}

TEST(Network, GradientMatchesFiniteDifferences) {
  Random random(4);
  Network network(7);
  network.parameters() = random_matrix(network.parameters().rows(), kHiddenUnits, random);
  const Matrix inputs = random_matrix(9, 7, random);
  const Matrix slopes = random_matrix(1, 9, random);
  const Dense rows = dense(inputs);
  Dense parameters = dense(network.parameters());
  const auto loss = [&] {
    double sum = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) sum += slopes(0, i) * plain_logit(parameters, rows[i]);
    return sum;
  };
  Dense expected = parameters;
  for (std::size_t row = 0; row < parameters.size(); ++row) {
    for (std::size_t unit = 0; unit < kHiddenUnits; ++unit) {
      constexpr double kStep = 1e-6;
      const double before = loss();
      parameters[row][unit] += kStep;
      expected[row][unit] = (loss() - before) / kStep;
      parameters[row][unit] -= kStep;
    }
  }
  on_each_target([&] {
    NetworkPass pass(16);
    const auto logits = pass.forward(network, inputs.view());
    for (std::size_t i = 0; i < rows.size(); ++i)
      EXPECT_NEAR(logits[i], plain_logit(parameters, rows[i]), 1e-4);
    Network gradient(7);
    pass.backward(network, inputs.view(), slopes.values(), gradient);
    expect_near(gradient.parameters(), expected);
  });
}

}  // namespace
}  // namespace forelink::test
