#include "models/trp/cpu/packed.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/trp/cpu/packed.cpp"
#include <hwy/foreach_target.h>

#include "compute/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace forelink::HWY_NAMESPACE {
namespace {

constexpr std::size_t kPanelColumns = 2 * kLanes;

#if HWY_TARGET == HWY_AVX2

// Two 16-bit numbers that are neighbors along the sum share a word, which is kept in the place of a float.
// The words of a side are followed by its units: what 1 stands for in each of its rows or columns.

using ShortTag = hn::Repartition<std::int16_t, Tag>;
using IntVec = hn::Vec<IntTag>;

constexpr float kLength = 32700;

HWY_INLINE Vec unit_for(Vec squares) {
  return hn::Mul(hn::Sqrt(hn::Add(squares, splat(1e-36F))), splat(1 / kLength));
}

HWY_INLINE Vec load_first(std::size_t count, const float* from) {
  return count >= kLanes ? load(from) : hn::MaskedLoad(hn::FirstN(Tag(), count), Tag(), from);
}

/// Rounds up to `kLanes` columns of `matrix`, whose column stride is 1.
HWY_INLINE void round_columns(const MatrixView& matrix, std::size_t j, float* words, std::size_t stride,
                              float* units) {
  const auto row = [&](std::size_t k) HWY_ATTR {
    return k < matrix.rows ? load_first(matrix.columns - j, matrix.data + (k * matrix.row_stride) + j)
                           : splat(0);
  };
  Vec squares[4] = {splat(0), splat(0), splat(0), splat(0)};
  for (std::size_t k = 0; k < matrix.rows; k += 4) {
    for (std::size_t n = 0; n < 4; ++n) squares[n] = hn::MulAdd(row(k + n), row(k + n), squares[n]);
  }
  const Vec unit = unit_for(hn::Add(hn::Add(squares[0], squares[1]), hn::Add(squares[2], squares[3])));
  const Vec scale = hn::Div(splat(1), unit);
  // Adding 1.5 * 2^23 rounds, and leaves the whole number in the low 16 bits.
  const auto rounded = [&](std::size_t k) HWY_ATTR {
    return hn::BitCast(IntTag(), hn::MulAdd(row(k), scale, splat(12582912.0F)));
  };
  for (std::size_t k = 0; k < matrix.rows; k += 2, words += stride) {
    const auto even = hn::BitCast(ShortTag(), rounded(k));
    const auto odd = hn::BitCast(ShortTag(), hn::ShiftLeft<16>(rounded(k + 1)));
    store(hn::BitCast(Tag(), hn::OddEven(odd, even)), words);
  }
  store(unit, units);
}

/// Writes whole vectors, padded with zeros, and returns the unit.
HWY_INLINE float round_row(const float* row, std::size_t size, float* words) {
  const auto part = [&](std::size_t k)
                        HWY_ATTR { return k < size ? load_first(size - k, row + k) : splat(0); };
  Vec squares[2] = {splat(0), splat(0)};
  for (std::size_t k = 0; k < size; k += 2 * kLanes) {
    for (std::size_t n = 0; n < 2; ++n)
      squares[n] = hn::MulAdd(part(k + (n * kLanes)), part(k + (n * kLanes)), squares[n]);
  }
  const Vec unit = unit_for(hn::SumOfLanes(Tag(), hn::Add(squares[0], squares[1])));
  const Vec scale = hn::Div(splat(1), unit);
  const auto rounded = [&](std::size_t k) HWY_ATTR {
    return hn::BitCast(ShortTag(), hn::MulAdd(part(k), scale, splat(12582912.0F)));
  };
  for (std::size_t k = 0; k < size; k += 2 * kLanes) {
    store(hn::BitCast(Tag(), hn::ConcatEven(ShortTag(), rounded(k + kLanes), rounded(k))), words + (k / 2));
  }
  return hn::GetLane(unit);
}

constexpr std::size_t whole_vectors(std::size_t count) {
  return (count + kLanes - 1) / kLanes * kLanes;
}

MatrixView pack_rows(MatrixView a, Floats& memory) {
  const std::size_t depth = (a.columns + 1) / 2;
  const std::size_t rows = whole_vectors(a.rows);
  const std::size_t units = rows * whole_vectors(depth);
  memory.resize(std::max(memory.size(), units + rows));
  if (a.column_stride == 1) {
    for (std::size_t i = 0; i < a.rows; ++i) {
      memory[units + i] =
          round_row(a.data + (i * a.row_stride), a.columns, &memory[i * whole_vectors(depth)]);
    }
    return {memory.data(), a.rows, depth, whole_vectors(depth), 1};
  }
  for (std::size_t i = 0; i < a.rows; i += kLanes)
    round_columns(a.transposed(), i, &memory[i], rows, &memory[units + i]);
  return {memory.data(), a.rows, depth, 1, rows};
}

void pack_panels(MatrixView b, Floats& panels) {
  const std::size_t depth = (b.rows + 1) / 2;
  panels.resize((depth + 1) * b.columns);
  for (std::size_t j = 0; j < b.columns; j += kLanes) {
    const std::size_t inside = j % kPanelColumns;
    round_columns(b, j, &panels[((j - inside) * depth) + inside], kPanelColumns,
                  &panels[(depth * b.columns) + j]);
  }
}

template <std::size_t Rows>
HWY_INLINE void multiply_words(const MatrixView& a, std::size_t i, const float* b, const float* a_units,
                               const float* b_units, float* out, std::size_t stride, bool accumulate) {
  IntVec sums[Rows][2];
#pragma GCC unroll 8
  for (auto& row : sums) row[0] = row[1] = hn::Zero(IntTag());
  const float* left = a.data + (i * a.row_stride);
  for (std::size_t k = 0; k < a.columns; ++k, left += a.column_stride, b += kPanelColumns) {
    const Vec right[2] = {load(b), load(b + kLanes)};
#pragma GCC unroll 8
    for (std::size_t r = 0; r < Rows; ++r) {
      const auto word = hn::BitCast(ShortTag(), splat(left[r * a.row_stride]));
      for (std::size_t v = 0; v < 2; ++v) {
        IntVec unused = hn::Zero(IntTag());
        sums[r][v] = hn::ReorderWidenMulAccumulate(IntTag(), word, hn::BitCast(ShortTag(), right[v]),
                                                   sums[r][v], unused);
        // Left free to reorder these sums, g++ runs out of registers.
        asm("" : "+x"(sums[r][v].raw));
      }
    }
  }
#pragma GCC unroll 8
  for (std::size_t r = 0; r < Rows; ++r) {
    for (std::size_t v = 0; v < 2; ++v) {
      float* to = out + ((i + r) * stride) + (v * kLanes);
      const Vec value = hn::Mul(hn::ConvertTo(Tag(), sums[r][v]), splat(a_units[i + r]));
      store(hn::MulAdd(value, load(b_units + (v * kLanes)), accumulate ? load(to) : splat(0)), to);
    }
  }
}

void multiply_panels(MatrixView a, const float* panels, std::size_t columns, float* out, std::size_t stride,
                     bool accumulate) {
  const float* a_units = a.data + (whole_vectors(a.rows) * whole_vectors(a.columns));
  for (std::size_t j = 0; j < columns; j += kPanelColumns) {
    const float* b = panels + (j * a.columns);
    const float* b_units = panels + (columns * a.columns) + j;
    std::size_t i = 0;
    for (; i + 6 <= a.rows; i += 6) multiply_words<6>(a, i, b, a_units, b_units, out + j, stride, accumulate);
    for (; i + 2 <= a.rows; i += 2) multiply_words<2>(a, i, b, a_units, b_units, out + j, stride, accumulate);
    for (; i < a.rows; ++i) multiply_words<1>(a, i, b, a_units, b_units, out + j, stride, accumulate);
  }
}

#else

MatrixView pack_rows(MatrixView a, Floats& /*memory*/) {
  return a;
}

void pack_panels(MatrixView b, Floats& panels) {
  panels.resize(b.rows * b.columns);
  for (std::size_t k = 0; k < b.rows; ++k) {
    for (std::size_t j = 0; j < b.columns; j += kPanelColumns) {
      std::copy_n(b.data + (k * b.row_stride) + j, kPanelColumns,
                  &panels[(j * b.rows) + (k * kPanelColumns)]);
    }
  }
}

void multiply_panels(MatrixView a, const float* panels, std::size_t columns, float* out, std::size_t stride,
                     bool accumulate) {
  for (std::size_t j = 0; j < columns; j += kPanelColumns) {
    multiply_panel<2>(a, panels + (j * a.columns), kPanelColumns, out + j, stride, accumulate);
  }
}

#endif

}  // namespace
}  // namespace forelink::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forelink {

HWY_EXPORT(pack_rows);
HWY_EXPORT(pack_panels);
HWY_EXPORT(multiply_panels);

void PackedRows::pack(MatrixView matrix) {
  view_ = HWY_DYNAMIC_DISPATCH(pack_rows)(matrix, memory_);
}

void PackedMatrix::pack(MatrixView matrix) {
  columns_ = matrix.columns;
  const Matrix copy = matrix.column_stride == 1 ? Matrix() : transpose(matrix.transposed());
  HWY_DYNAMIC_DISPATCH(pack_panels)(matrix.column_stride == 1 ? matrix : copy.view(), panels_);
}

void PackedMatrix::multiply(const PackedRows& a, float* out, std::size_t out_stride, bool accumulate) const {
  HWY_DYNAMIC_DISPATCH(multiply_panels)(a.view_, panels_.data(), columns_, out, out_stride, accumulate);
}

void PackedMatrix::multiply(MatrixView a, float* out, std::size_t out_stride, bool accumulate) const {
  thread_local PackedRows rows;
  rows.pack(a);
  multiply(rows, out, out_stride, accumulate);
}

}  // namespace forelink
#endif
