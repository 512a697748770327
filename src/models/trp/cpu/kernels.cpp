#include "models/trp/cpu/kernels.h"

#include <algorithm>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/trp/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "compute/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace forelink::HWY_NAMESPACE {
namespace {

constexpr std::size_t kUpdate = 0;
constexpr std::size_t kReset = kTrpWidth;
constexpr std::size_t kCandidate = 2 * kTrpWidth;

/// 1 / (1 + exp(-x)), within a relative 1e-5 for |x| < 40. Beyond that it stays clear of subnormal numbers.
HWY_INLINE Vec sigmoid(Vec x) {
  // exp(-x) = 2^n 2^f. Adding 1.5 * 2^23 rounds to the nearest n, and leaves it in the low bits.
  const Vec power =
      hn::Min(hn::Max(hn::Mul(x, splat(-std::numbers::log2e_v<float>)), splat(-60.0F)), splat(60.0F));
  const Vec shifted = hn::Add(power, splat(12582912.0F));
  const Vec f = hn::Sub(power, hn::Sub(shifted, splat(12582912.0F)));
  Vec series = hn::MulAdd(f, splat(9.5700967e-3F), splat(5.5917859e-2F));
  series = hn::MulAdd(f, series, splat(2.4024745e-1F));
  series = hn::MulAdd(f, series,
                      splat(6.9312180e-1F));  // NOLINT(modernize-use-std-numbers): a fitted coefficient.
  series = hn::MulAdd(f, series, splat(9.9999928e-1F));
  const auto exponent = hn::ShiftLeft<23>(hn::BitCast(IntTag(), shifted));
  const Vec exponential = hn::BitCast(Tag(), hn::Add(hn::BitCast(IntTag(), series), exponent));
  return hn::Div(splat(1.0F), hn::Add(exponential, splat(1.0F)));
}

void sum_rows_kernel(std::span<const std::uint32_t> rows, const float* table, std::size_t stride, float scale,
                     float* out) {
  constexpr std::size_t kAhead = 6;
  Tile<1, kTrpHalf / kLanes> tile;
  tile.each([](std::size_t, std::size_t, Vec& sum) HWY_ATTR { sum = splat(0); });
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const float* later = table + (rows[std::min(k + kAhead, rows.size() - 1)] * stride);
    for (std::size_t c = 0; c < kTrpHalf; c += 16) __builtin_prefetch(later + c);
    const float* row = table + (rows[k] * stride);
    tile.each([&](std::size_t, std::size_t c, Vec& sum) HWY_ATTR { sum = hn::Add(sum, load(row + c)); });
  }
  tile.each([&](std::size_t, std::size_t c, Vec& sum)
                HWY_ATTR { store(hn::Mul(sum, splat(scale)), out + c); });
}

void max_of_rows_kernel(std::span<const std::uint32_t> rows, const float* table, float* out,
                        std::int32_t* winners) {
  std::fill_n(out, kTrpWidth, 0.0F);
  std::fill_n(winners, kTrpWidth, -1);
  for (const auto row : rows) {
    const auto id = hn::Set(IntTag(), static_cast<std::int32_t>(row));
    for (std::size_t c = 0; c < kTrpWidth; c += kLanes) {
      const Vec value = load(table + (row * kTrpWidth) + c);
      const auto wins = hn::RebindMask(IntTag(), hn::Gt(value, load(out + c)));
      hn::StoreU(hn::IfThenElse(wins, id, hn::LoadU(IntTag(), winners + c)), IntTag(), winners + c);
      store(hn::Max(value, load(out + c)), out + c);
    }
  }
}

void sum_where_won_kernel(std::span<const std::uint32_t> rows, const float* errors,
                          const std::int32_t* winners, std::uint32_t row, float* out) {
  std::fill_n(out, kTrpWidth, 0.0F);
  const auto id = hn::Set(IntTag(), static_cast<std::int32_t>(row));
  for (const auto other : rows) {
    for (std::size_t c = 0, at = other * kTrpWidth; c < kTrpWidth; c += kLanes, at += kLanes) {
      const auto won = hn::RebindMask(Tag(), hn::Eq(hn::LoadU(IntTag(), winners + at), id));
      store(hn::Add(load(out + c), hn::IfThenElseZero(won, load(errors + at))), out + c);
    }
  }
}

void keep_where_positive_kernel(const float* gates, float* values) {
  for (std::size_t c = 0; c < kTrpWidth; c += kLanes)
    store(hn::IfThenZeroElse(hn::Le(load(gates + c), splat(0)), load(values + c)), values + c);
}

void add_where_larger_kernel(const float* own, const float* rival, const float* errors, float* sums) {
  for (std::size_t c = 0; c < kTrpWidth; c += kLanes) {
    const Vec tied = hn::IfThenElseZero(hn::Eq(load(own + c), load(rival + c)), splat(0.5F));
    const Vec share = hn::IfThenElse(hn::Gt(load(own + c), load(rival + c)), splat(1), tied);
    store(hn::MulAdd(share, load(errors + c), load(sums + c)), sums + c);
  }
}

HWY_INLINE Vec load_or_zero(const float* values, std::size_t at) {
  return values != nullptr ? load(values + at) : splat(0);
}

void gru_gates_kernel(std::size_t rows, const float* bias, float* inputs, const float* recurrent,
                      const float* previous, float* states) {
  for (std::size_t i = 0; i < rows; ++i) {
    const std::size_t row = i * kGateWidth;
    // Two short loops overlap better than one long chain of dependent operations.
    for (std::size_t c = 0; c < kCandidate; c += kLanes) {
      store(
          sigmoid(hn::Add(hn::Add(load(inputs + row + c), load(bias + c)), load_or_zero(recurrent, row + c))),
          inputs + row + c);
    }
    for (std::size_t c = 0; c < kTrpWidth; c += kLanes) {
      float* gates = inputs + row + c;
      const Vec sum = hn::MulAdd(load(gates + kReset), load_or_zero(recurrent, row + kCandidate + c),
                                 hn::Add(load(gates + kCandidate), load(bias + kCandidate + c)));
      const Vec candidate = hn::MulAdd(sigmoid(hn::Add(sum, sum)), splat(2), splat(-1));
      const Vec old = load_or_zero(previous, (i * kTrpWidth) + c);
      store(candidate, gates + kCandidate);
      store(hn::MulAdd(load(gates + kUpdate), hn::Sub(candidate, old), old), states + (i * kTrpWidth) + c);
    }
  }
}

void gru_gate_errors_kernel(std::size_t rows, float* gates, float* recurrent, const float* previous,
                            float* errors) {
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t c = 0; c < kTrpWidth; c += kLanes) {
      const std::size_t at = (i * kGateWidth) + c;
      const std::size_t state = (i * kTrpWidth) + c;
      const Vec update = load(gates + at + kUpdate);
      const Vec reset = load(gates + at + kReset);
      const Vec candidate = load(gates + at + kCandidate);
      const Vec error = load(errors + state);
      const Vec by_candidate = hn::Mul(hn::Mul(error, update), hn::NegMulAdd(candidate, candidate, splat(1)));
      const Vec by_update = hn::Mul(hn::Mul(error, hn::Sub(candidate, load_or_zero(previous, state))),
                                    hn::NegMulAdd(update, update, update));
      const Vec by_reset = hn::Mul(hn::Mul(by_candidate, load_or_zero(recurrent, at + kCandidate)),
                                   hn::NegMulAdd(reset, reset, reset));
      store(by_update, gates + at + kUpdate);
      store(by_reset, gates + at + kReset);
      store(by_candidate, gates + at + kCandidate);
      store(hn::NegMulAdd(error, update, error), errors + state);
      if (recurrent == nullptr) continue;
      store(by_update, recurrent + at + kUpdate);
      store(by_reset, recurrent + at + kReset);
      store(hn::Mul(by_candidate, reset), recurrent + at + kCandidate);
    }
  }
}

}  // namespace
}  // namespace forelink::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forelink {

HWY_EXPORT(sum_rows_kernel);
HWY_EXPORT(max_of_rows_kernel);
HWY_EXPORT(sum_where_won_kernel);
HWY_EXPORT(keep_where_positive_kernel);
HWY_EXPORT(add_where_larger_kernel);
HWY_EXPORT(gru_gates_kernel);
HWY_EXPORT(gru_gate_errors_kernel);

void sum_rows(std::span<const std::uint32_t> rows, const float* table, std::size_t stride, float scale,
              float* out) {
  HWY_DYNAMIC_DISPATCH(sum_rows_kernel)(rows, table, stride, scale, out);
}

void max_of_rows(std::span<const std::uint32_t> rows, const float* table, float* out, std::int32_t* winners) {
  HWY_DYNAMIC_DISPATCH(max_of_rows_kernel)(rows, table, out, winners);
}

void sum_where_won(std::span<const std::uint32_t> rows, const float* errors, const std::int32_t* winners,
                   std::uint32_t row, float* out) {
  HWY_DYNAMIC_DISPATCH(sum_where_won_kernel)(rows, errors, winners, row, out);
}

void keep_where_positive(const float* gates, float* values) {
  HWY_DYNAMIC_DISPATCH(keep_where_positive_kernel)(gates, values);
}

void add_where_larger(const float* own, const float* rival, const float* errors, float* sums) {
  HWY_DYNAMIC_DISPATCH(add_where_larger_kernel)(own, rival, errors, sums);
}

void gru_gates(std::size_t rows, const float* bias, float* inputs, const float* recurrent,
               const float* previous, float* states) {
  HWY_DYNAMIC_DISPATCH(gru_gates_kernel)(rows, bias, inputs, recurrent, previous, states);
}

void gru_gate_errors(std::size_t rows, float* gates, float* recurrent, const float* previous, float* errors) {
  HWY_DYNAMIC_DISPATCH(gru_gate_errors_kernel)(rows, gates, recurrent, previous, errors);
}

}  // namespace forelink
#endif
