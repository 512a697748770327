// The CUDA back end's building blocks against plain loops. These tests run on a GPU, and on the stand-in for
// one.

#include <cmath>

#include "compute/cuda/array.h"
#include "compute/cuda/convert.h"
#include "compute/cuda/elements.h"
#include "compute/cuda/products.h"
#include "compute/device.h"
#include "plain_gru.h"
#include "stand_in.h"
#include "support.h"

namespace forelink::test {
namespace {

using Rounded = gpu::Array<gpu::Float16>;

/// Also rounds the matrix itself, so that plain loops see the same values.
gpu::Dense place_rounded(Matrix& matrix, Rounded& array) {
  gpu::Array<float> given;
  const gpu::Dense placed(array.resize(matrix.values().size()), matrix.columns());
  narrow({given.assign(matrix.values()), matrix.columns()}, placed);
  widen(array, given);
  download(given, matrix.values());
  return placed;
}

std::vector<float> fetched(gpu::DeviceSpan<float> values) {
  std::vector<float> copy(values.size());
  download(values, copy);
  return copy;
}

std::vector<float> fetched(gpu::DeviceSpan<gpu::Float16> values) {
  gpu::Array<float> wide;
  widen(values, wide.resize(values.size()));
  return fetched(wide);
}

/// Each value may be off by the tolerance, and by as much again for each unit of its size.
void expect_close(const std::vector<float>& actual, const std::vector<float>& expected, float tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  const auto [found, wanted] = std::ranges::mismatch(
      actual, expected, [&](float x, float y) { return std::abs(x - y) <= tolerance * (1 + std::abs(y)); });
  if (found != actual.end()) FAIL() << *found << " is not " << *wanted << ", at " << found - actual.begin();
}

std::vector<float> flattened(const Dense& rows) {
  std::vector<float> values;
  for (const auto& row : rows) values.insert(values.end(), row.begin(), row.end());
  return values;
}

TEST(GpuFloat16, RoundsToTheNearestAndTiesToTheEven) {
  start_cuda();
  constexpr std::uint16_t kInfinity = 0x7C00;
  EXPECT_EQ(gpu::widened({1}), 0x1p-24F);
  EXPECT_EQ(gpu::widened({kInfinity - 1}), 65'504);
  std::vector<float> given;
  std::vector<float> expected;
  for (std::uint16_t bits = 0; bits < kInfinity; ++bits) {
    const float low = gpu::widened({bits});
    const float high = gpu::widened({static_cast<std::uint16_t>(bits + 1)});
    const float middle = (low + std::min(high, 65'536.0F)) / 2;
    given.insert(given.end(), {low, std::nextafter(middle, low), middle, -std::nextafter(middle, high)});
    expected.insert(expected.end(), {low, low, bits % 2 == 0 ? low : high, -high});
  }
  gpu::Array<float> floats;
  Rounded rounded;
  gpu::narrow({floats.assign(given), 1}, {rounded.resize(given.size()), 1});
  EXPECT_EQ(fetched(rounded), expected);
}

TEST(GpuProducts, DenseOnesMatchPlainLoopsInEachLayout) {
  start_cuda();
  Random random(0);
  for (int layout = 0; layout < 4; ++layout) {
    std::array<Rounded, 3> arrays;
    const auto draw = [&](std::size_t rows, std::size_t columns, bool as_transpose, Rounded& array) {
      Matrix stored =
          as_transpose ? random_matrix(columns, rows, random) : random_matrix(rows, columns, random);
      const gpu::Dense placed = place_rounded(stored, array);
      return as_transpose ? std::pair(placed.transposed(), dense(transpose(stored.view())))
                          : std::pair(placed, dense(stored));
    };
    const auto [left, a] = draw(7, 13, (layout & 1) != 0, arrays[0]);
    const auto [right, b] = draw(13, 5, (layout & 2) != 0, arrays[1]);
    Dense expected = product(a, b);
    gpu::Array<float> floats;
    multiply(left, right, gpu::DenseOf<float>(floats.resize(std::size_t{7} * 5), 5));
    expect_close(fetched(floats), flattened(expected), 1e-5F);

    // The product is added to the middle of a wider matrix.
    auto [wide, sums] = draw(7, 9, false, arrays[2]);
    multiply(left, right, wide.some_columns(3, 5), true);
    for (std::size_t i = 0; i < 7; ++i) {
      for (std::size_t j = 0; j < 5; ++j) sums[i][3 + j] += expected[i][j];
    }
    expect_close(fetched(arrays[2]), flattened(sums), 1e-3F);
  }
}

TEST(GpuProducts, SparseOnesMatchPlainLoopsWithEmptyRowsAndHubs) {
  start_cuda();
  Random random(0);
  Matrix b = random_matrix(700, 24, random);
  Rounded right;
  const gpu::Dense placed = place_rounded(b, right);
  constexpr std::uint32_t kPiece = gpu::kPieceEntries;
  for (const std::vector<std::uint32_t>& lengths :
       {std::vector<std::uint32_t>{2 * kPiece, 0, 700, 0, 0, 3, (2 * kPiece) - 1, (2 * kPiece) + 1, 1, 0},
        {0, 0}}) {
    SparseMatrix a;
    Dense plain = zeros(lengths.size(), b.rows());
    for (std::size_t row = 0; row < lengths.size(); ++row, a.pattern.end_row()) {
      for (std::uint32_t column = 0; column < lengths[row]; ++column) {
        a.pattern.columns.push_back(column);
        plain[row][column] = a.values.emplace_back(random.symmetric(1));
      }
    }
    gpu::SparseArray<float> left;
    left.assign(a.pattern, a.values);
    Rounded result;
    gpu::Array<gpu::Octet> work;
    multiply(left, placed, {result.resize(lengths.size() * b.columns()), b.columns()},
             work.resize(left.work_for(b.columns())));
    expect_close(fetched(result), flattened(product(plain, dense(b))), 1e-3F);
  }
}

class GpuGru : public testing::Test {
 protected:
  static constexpr std::size_t kRows = 37;

  /// Returns the logits, states, maxima and gates. Each array goes on a little, and that end must stay zero.
  template <typename Run>
  std::array<std::vector<float>, 4> results_of(Run run, gpu::GruPass pass, bool trains) {
    const std::size_t rows = pass.pairs.size() * (trains ? pass.windows : 1);
    const auto room = [](auto& array, std::size_t size) {
      return array.assign_zeros(size + 512).part(0, size);
    };
    gpu::Array<float> logits;
    std::array<Rounded, 3> arrays;
    pass.logits = room(logits, rows);
    pass.states = room(arrays[0], rows * kTrpWidth);
    pass.maxima = room(arrays[1], trains ? rows * kTrpWidth : 0);
    pass.gates = room(arrays[2], trains ? rows * gpu::kKeptGates * kTrpWidth : 0);
    run(pass);
    return {fetched(logits), fetched(arrays[0]), fetched(arrays[1]), fetched(arrays[2])};
  }

  gpu::GruPass random_pass(std::size_t count, std::size_t windows) {
    const auto draw = [&](std::size_t size, float bound) {
      Matrix values(1, size);
      for (float& value : values.values()) value = random.symmetric(bound);
      return values;
    };
    std::array matrices{draw(windows * kRows * kTrpWidth, 0.3F), draw(kTrpWidth * kGateWidth, 0.5F),
                        draw(kTrpWidth * kGateWidth, 0.3F)};
    for (std::size_t k = 0; k < matrices.size(); ++k) place_rounded(matrices[k], rounded[k]);
    std::vector<gpu::TermPair> listed(count);
    for (auto& [a, b] : listed) {
      a = static_cast<std::uint32_t>(random.below(kRows));
      b = static_cast<std::uint32_t>(random.below(kRows));
    }
    return {.embeddings = rounded[0],
            .terms = kRows,
            .windows = windows,
            .input_weights = rounded[1],
            .state_weights = rounded[2],
            .bias = floats[0].assign(draw(kGateWidth, 1).values()),
            .head = floats[1].assign(draw(kTrpWidth, 0.2F).values()),
            .head_bias = floats[2].assign(draw(1, 1).values()),
            .pairs = pairs.assign(listed)};
  }

  Random random{0};
  std::array<Rounded, 3> rounded;
  std::array<gpu::Array<float>, 3> floats;
  gpu::Array<gpu::TermPair> pairs;
};

TEST_F(GpuGru, TheFusedKernelMatchesPlainLoopsAndRepeatsItself) {
#ifdef FORELINK_STAND_IN
  const auto run_fused = emulate_gru;
#else
  const auto run_fused = gpu::run_gru;
#endif
  start_cuda();
  const std::size_t several_tiles_each = (100 * gpu::multiprocessors()) + 3;
  for (const auto& [count, windows] : std::vector<std::pair<std::size_t, std::size_t>>{
           {1, 1}, {15, 2}, {32, 3}, {17, 7}, {several_tiles_each, 1}, {several_tiles_each, 2}}) {
    const gpu::GruPass pass = random_pass(count, windows);
    for (const bool trains : {false, true}) {
      SCOPED_TRACE(testing::Message() << count << " pairs, " << windows << " windows, training " << trains);
      const auto fused = results_of(run_fused, pass, trains);
      const auto plain = results_of(run_gru_plainly, pass, trains);
      for (std::size_t k = 0; k < fused.size(); ++k) expect_close(fused[k], plain[k], 2e-3F);
      if (count == several_tiles_each) {
        EXPECT_TRUE(fused == results_of(run_fused, pass, trains));
      }
    }
  }
}

}  // namespace
}  // namespace forelink::test
