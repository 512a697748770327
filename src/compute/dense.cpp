#include "compute/dense.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/dense.cpp"
#include <hwy/foreach_target.h>

#include "compute/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace forelink::HWY_NAMESPACE {
namespace {

template <std::size_t Rows, std::size_t Width>
HWY_INLINE void multiply_tile(const MatrixView& a, const MatrixView& b, std::size_t i, std::size_t j,
                              float* out, bool accumulate) {
  const std::size_t stride = b.columns;
  float* corner = out + (i * stride) + j;
  Tile<Rows, Width> tile;
  tile.each([&](std::size_t r, std::size_t c, Vec& sum)
                HWY_ATTR { sum = accumulate ? load(corner + (r * stride) + c) : splat(0); });
  tile.add_product(a.data + (i * a.row_stride), a.row_stride, a.column_stride, b.data + j, b.row_stride,
                   b.rows);
  tile.each([&](std::size_t r, std::size_t c, Vec& sum) HWY_ATTR { store(sum, corner + (r * stride) + c); });
}

template <std::size_t Width>
HWY_INLINE void multiply_panel(const MatrixView& a, const MatrixView& b, std::size_t j, float* out,
                               bool accumulate) {
  std::size_t i = 0;
  for (; i + 6 <= a.rows; i += 6) multiply_tile<6, Width>(a, b, i, j, out, accumulate);
  for (; i + 4 <= a.rows; i += 4) multiply_tile<4, Width>(a, b, i, j, out, accumulate);
  for (; i + 2 <= a.rows; i += 2) multiply_tile<2, Width>(a, b, i, j, out, accumulate);
  for (; i < a.rows; ++i) multiply_tile<1, Width>(a, b, i, j, out, accumulate);
}

void multiply_dense(MatrixView a, MatrixView b, float* out, bool accumulate) {
  std::size_t j = 0;
  for (; j + (2 * kLanes) <= b.columns; j += 2 * kLanes) multiply_panel<2>(a, b, j, out, accumulate);
  for (; j + kLanes <= b.columns; j += kLanes) multiply_panel<1>(a, b, j, out, accumulate);
  for (; j < b.columns; ++j) {
    for (std::size_t i = 0; i < a.rows; ++i) {
      float sum = accumulate ? out[(i * b.columns) + j] : 0;
      for (std::size_t k = 0; k < b.rows; ++k) {
        sum += a.data[(i * a.row_stride) + (k * a.column_stride)] * b.data[(k * b.row_stride) + j];
      }
      out[(i * b.columns) + j] = sum;
    }
  }
}

/// Fills one output row from column j on, Width vectors at a time, and returns the first column left.
template <std::size_t Width>
HWY_INLINE std::size_t multiply_sparse_row(const SparseMatrix& a, const Matrix& b, std::size_t i,
                                           std::size_t j, float* out) {
  for (; j + (Width * kLanes) <= b.columns(); j += Width * kLanes) {
    Tile<1, Width> tile;
    tile.each([](std::size_t, std::size_t, Vec& sum) HWY_ATTR { sum = splat(0); });
    for (auto entry = a.pattern.starts[i]; entry < a.pattern.starts[i + 1]; ++entry) {
      tile.add_product(&a.values[entry], 0, 0, b.row(a.pattern.columns[entry]).data() + j, 0, 1);
    }
    tile.each([&](std::size_t, std::size_t c, Vec& sum) HWY_ATTR { store(sum, out + j + c); });
  }
  return j;
}

void multiply_sparse(const SparseMatrix& a, const Matrix& b, std::size_t begin, std::size_t end,
                     Matrix& out) {
  for (std::size_t i = begin; i < end; ++i) {
    float* row = out.row(i).data();
    std::size_t j = multiply_sparse_row<8>(a, b, i, 0, row);
    j = multiply_sparse_row<2>(a, b, i, j, row);
    for (; j < b.columns(); ++j) {
      row[j] = 0;
      for (auto entry = a.pattern.starts[i]; entry < a.pattern.starts[i + 1]; ++entry) {
        row[j] += a.values[entry] * b(a.pattern.columns[entry], j);
      }
    }
  }
}

float dot_product(const float* a, const float* b, std::size_t size) {
  Vec even = splat(0);
  Vec odd = splat(0);
  std::size_t k = 0;
  for (; k + (2 * kLanes) <= size; k += 2 * kLanes) {
    even = hn::MulAdd(load(a + k), load(b + k), even);
    odd = hn::MulAdd(load(a + k + kLanes), load(b + k + kLanes), odd);
  }
  float sum = hn::GetLane(hn::SumOfLanes(Tag(), hn::Add(even, odd)));
  for (; k < size; ++k) sum += a[k] * b[k];
  return sum;
}

void hardswish_with_slope(float* values, float* slopes, std::size_t size) {
  for (std::size_t k = 0; k < size; k += kLanes) {
    const Vec x = load(values + k);
    const Vec gate = hard_sigmoid(x);
    store(hn::Mul(x, gate), values + k);
    store(hn::Add(gate, hn::IfThenElseZero(hn::Lt(hn::Abs(x), splat(3)), hn::Mul(x, splat(1.0F / 6)))),
          slopes + k);
  }
}

const char* target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace
}  // namespace forelink::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forelink {

HWY_EXPORT(multiply_dense);
HWY_EXPORT(multiply_sparse);
HWY_EXPORT(dot_product);
HWY_EXPORT(hardswish_with_slope);
HWY_EXPORT(target_name);

void multiply(MatrixView a, MatrixView b, std::span<float> out, bool accumulate) {
  HWY_DYNAMIC_DISPATCH(multiply_dense)(a, b, out.data(), accumulate);
}

void multiply(const SparseMatrix& a, const Matrix& b, std::size_t begin, std::size_t end, Matrix& out) {
  HWY_DYNAMIC_DISPATCH(multiply_sparse)(a, b, begin, end, out);
}

float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot_product)(a.data(), b.data(), a.size());
}

void hardswish(std::span<float> values, std::span<float> slopes) {
  HWY_DYNAMIC_DISPATCH(hardswish_with_slope)(values.data(), slopes.data(), values.size());
}

std::string simd_target() {
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace forelink
#endif
