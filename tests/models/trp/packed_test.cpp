#include "models/trp/cpu/packed.h"

#include <cmath>

#include "compute/dense.h"
#include "support.h"

namespace forelink::test {
namespace {

TEST(PackedMatrix, MatchesThePlainProductAtAnyShapeAndScale) {
  Random random(1);
  for (int round = 0; round < 12; ++round) {
    Matrix a = random_matrix(1 + random.below(21), 1 + random.below(70), random);
    Matrix columns = random_matrix(64, a.columns(), random);
    for (Matrix* side : {&a, &columns}) {
      for (std::size_t i = 0; i < side->rows(); ++i) {
        const std::array scales{0.0F, 1e-9F, 1.0F, 1e6F};
        for (float& value : side->row(i)) value *= scales[i % scales.size()];
      }
    }
    // The largest sum that there can be.
    std::ranges::copy(a.row(a.rows() - 1), columns.row(0).begin());
    const Matrix b = transpose(columns.view());
    const Matrix a_by_columns = transpose(a.view());
    const Dense expected = product(dense(a), dense(b));
    on_each_target([&] {
      Matrix out(a.rows(), b.columns());
      PackedMatrix(b.view()).multiply(a.view(), &out(0, 0), out.columns());
      PackedMatrix(columns.view().transposed())
          .multiply(a_by_columns.view().transposed(), &out(0, 0), out.columns(), true);
      for (std::size_t i = 0; i < out.rows(); ++i) {
        for (std::size_t j = 0; j < out.columns(); ++j) {
          const double lengths =
              std::sqrt(dot(a.row(i), a.row(i))) * std::sqrt(dot(columns.row(j), columns.row(j)));
          ASSERT_NEAR(out(i, j) / 2, expected[i][j], 7e-5 * lengths);
        }
      }
    });
  }
}

}  // namespace
}  // namespace forelink::test
