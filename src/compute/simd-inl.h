// Vector helpers shared by the kernels. Highway compiles each kernel file once for every instruction set,
// and this guard lets the header in again each time.
#if defined(FORELINK_COMPUTE_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FORELINK_COMPUTE_SIMD_INL_H
#undef FORELINK_COMPUTE_SIMD_INL_H
#else
#define FORELINK_COMPUTE_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <numbers>

#include <cstddef>

#include "compute/matrix.h"

HWY_BEFORE_NAMESPACE();
namespace forelink::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<Tag>;
using Vec = hn::Vec<Tag>;
inline constexpr std::size_t kLanes = hn::MaxLanes(Tag());

HWY_INLINE Vec splat(float value) {
  return hn::Set(Tag(), value);
}
HWY_INLINE Vec load(const float* from) {
  return hn::LoadU(Tag(), from);
}
HWY_INLINE void store(Vec value, float* to) {
  hn::StoreU(value, Tag(), to);
}

/// hardswish(x) = x hard_sigmoid(x).
HWY_INLINE Vec hard_sigmoid(Vec x) {
  return hn::Min(hn::Max(hn::MulAdd(x, splat(1.0F / 6), splat(0.5F)), splat(0)), splat(1));
}

/// log(1 + x) for x >= 0, within an absolute 2e-5 and exact at 0.
HWY_INLINE Vec log1p(Vec x) {
  // 1 + x = 2^n (1 + f), with 1 + f between 2/3 and 4/3.
  const auto bits = hn::BitCast(IntTag(), hn::Add(x, splat(1.0F)));
  const auto n = hn::ShiftRight<23>(hn::Sub(bits, hn::Set(IntTag(), 0x3F2AAAAB)));
  const Vec f = hn::Sub(hn::BitCast(Tag(), hn::Sub(bits, hn::ShiftLeft<23>(n))), splat(1.0F));
  Vec series = hn::MulAdd(f, splat(0.23482956F), splat(-0.27847301F));
  series = hn::MulAdd(f, series, splat(0.33108568F));
  series = hn::MulAdd(f, series, splat(-0.49898722F));
  series = hn::MulAdd(f, series, splat(1.00003435F));
  return hn::MulAdd(hn::ConvertTo(Tag(), n), splat(std::numbers::ln2_v<float>), hn::Mul(f, series));
}

/// A tile of a matrix product that stays in registers: Rows rows of Width vectors.
template <std::size_t Rows, std::size_t Width>
struct Tile {
  Vec sums[Rows][Width];

  // On Arm, g++ compiles a defaulted constructor without the instruction set that the vectors' own need.
  // NOLINTNEXTLINE(modernize-use-equals-default, cppcoreguidelines-pro-type-member-init)
  HWY_INLINE Tile() {}

  /// Calls `visit(row, column, sum)`, where `column` counts floats.
  template <typename Visit>
  HWY_INLINE void each(Visit visit) {
#pragma GCC unroll 8
    for (std::size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 16
      for (std::size_t v = 0; v < Width; ++v) visit(r, v * kLanes, sums[r][v]);
    }
  }

  /// Adds a b, summing over k in order. a[r, k] is a[r * a_row + k * a_column]; b[k, j] is b[k * b_row + j].
  HWY_INLINE void add_product(const float* a, std::size_t a_row, std::size_t a_column, const float* b,
                              std::size_t b_row, std::size_t depth) {
#pragma GCC unroll 2
    for (std::size_t k = 0; k < depth; ++k, a += a_column, b += b_row) {
      Vec right[Width];
#pragma GCC unroll 16
      for (std::size_t v = 0; v < Width; ++v) right[v] = load(b + (v * kLanes));
#pragma GCC unroll 8
      for (std::size_t r = 0; r < Rows; ++r) {
        const Vec left = splat(a[r * a_row]);
#pragma GCC unroll 16
        for (std::size_t v = 0; v < Width; ++v) sums[r][v] = hn::MulAdd(left, right[v], sums[r][v]);
      }
    }
  }
};

template <std::size_t Rows, std::size_t Width>
HWY_INLINE void multiply_tile(const MatrixView& a, std::size_t i, const float* b, std::size_t b_stride,
                              float* out, std::size_t stride, bool accumulate) {
  float* corner = out + (i * stride);
  Tile<Rows, Width> tile;
  tile.each([&](std::size_t r, std::size_t c, Vec& sum)
                HWY_ATTR { sum = accumulate ? load(corner + (r * stride) + c) : splat(0); });
  tile.add_product(a.data + (i * a.row_stride), a.row_stride, a.column_stride, b, b_stride, a.columns);
  tile.each([&](std::size_t r, std::size_t c, Vec& sum) HWY_ATTR { store(sum, corner + (r * stride) + c); });
}

/// out = a b, or out += a b, where b and out are Width vectors wide.
template <std::size_t Width>
HWY_INLINE void multiply_panel(const MatrixView& a, const float* b, std::size_t b_stride, float* out,
                               std::size_t stride, bool accumulate) {
  std::size_t i = 0;
  for (; i + 6 <= a.rows; i += 6) multiply_tile<6, Width>(a, i, b, b_stride, out, stride, accumulate);
  for (; i + 4 <= a.rows; i += 4) multiply_tile<4, Width>(a, i, b, b_stride, out, stride, accumulate);
  for (; i + 2 <= a.rows; i += 2) multiply_tile<2, Width>(a, i, b, b_stride, out, stride, accumulate);
  for (; i < a.rows; ++i) multiply_tile<1, Width>(a, i, b, b_stride, out, stride, accumulate);
}

}  // namespace forelink::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
