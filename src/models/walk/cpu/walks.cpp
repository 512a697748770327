#include "models/walk/cpu/walks.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/walk/cpu/walks.cpp"
#include <hwy/foreach_target.h>

#include "compute/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace forelink::HWY_NAMESPACE {
namespace {

constexpr std::size_t kColumnFloats = kBlockRows * kChannels;

/// From this many rows on, one pass for the whole block is cheaper than a pass for each.
constexpr std::size_t kRowsForBlockPass = 4;

/// Repeats the four channels' values across the lanes of the vector that begins at float `c` of a column.
HWY_INLINE Vec repeat_channels(const float* values, [[maybe_unused]] std::size_t c) {
#if HWY_TARGET == HWY_SCALAR
  return splat(values[c % kChannels]);
#else
  return hn::LoadDup128(Tag(), values);
#endif
}

/// The second steps from one middle term: their columns, and their values.
struct Steps {
  std::span<const std::uint32_t> columns;
  const float* values;
};

/// `weights` are one row's first step, and `out` points at that row's place in column 0.
HWY_INLINE void push_to_row(const float* weights, Steps steps, float* out) {
  const hn::CappedTag<float, kChannels> quad;
  for (std::size_t channel = 0; channel < kChannels; channel += hn::Lanes(quad)) {
    const auto weight = hn::LoadU(quad, weights + channel);
    for (std::size_t k = 0; k < steps.columns.size(); ++k) {
      float* sum = out + (steps.columns[k] * kColumnFloats) + channel;
      const auto next = hn::LoadU(quad, steps.values + (k * kChannels) + channel);
      hn::StoreU(hn::MulAdd(weight, next, hn::LoadU(quad, sum)), quad, sum);
    }
  }
}

/// `weights` are all the rows' first steps, zero for a row that has none.
HWY_INLINE void push_to_block(const float* weights, Steps steps, float* out) {
  Tile<1, kColumnFloats / kLanes> first;
  first.each([&](std::size_t, std::size_t c, Vec& weight) HWY_ATTR { weight = load(weights + c); });
  for (std::size_t k = 0; k < steps.columns.size(); ++k) {
    float* sums = out + (steps.columns[k] * kColumnFloats);
    HWY_ALIGN float next[kChannels];
    std::copy_n(steps.values + (k * kChannels), kChannels, next);
    first.each([&](std::size_t, std::size_t c, Vec& weight) HWY_ATTR {
      store(hn::MulAdd(weight, repeat_channels(next, c), load(sums + c)), sums + c);
    });
  }
}

/// Adds the rows' squares, from column `first` on. Either way of pushing gives a sum the same terms in the
/// same order, so a row's result does not depend on the rest of its block.
void push_squares(const SparsityPattern& pattern, const float* values, std::span<const std::uint32_t> rows,
                  std::uint32_t first, float* out) {
  constexpr std::uint32_t kDone = UINT32_MAX;
  // Each row's next entry, and the middle term there.
  std::array<std::size_t, kBlockRows> entries{};
  std::array<std::uint32_t, kBlockRows> middles{};
  middles.fill(kDone);
  const auto move_to = [&](std::size_t r, std::size_t entry) {
    entries[r] = entry;
    middles[r] = entry < pattern.starts[rows[r] + 1] ? pattern.columns[entry] : kDone;
  };
  for (std::size_t r = 0; r < rows.size(); ++r) move_to(r, pattern.starts[rows[r]]);

  for (auto middle = std::ranges::min(middles); middle != kDone; middle = std::ranges::min(middles)) {
    const auto all = pattern.row(middle);
    const auto skipped =
        first == 0 ? 0 : static_cast<std::size_t>(std::ranges::lower_bound(all, first) - all.begin());
    const Steps steps{all.subspan(skipped), values + ((pattern.starts[middle] + skipped) * kChannels)};
    const bool as_block = static_cast<std::size_t>(std::ranges::count(middles, middle)) >= kRowsForBlockPass;
    HWY_ALIGN float weights[kColumnFloats] = {};
    for (std::size_t r = 0; r < rows.size(); ++r) {
      if (middles[r] != middle) continue;
      std::copy_n(values + (entries[r] * kChannels), kChannels, weights + (r * kChannels));
      if (!as_block) push_to_row(weights + (r * kChannels), steps, out + (r * kChannels));
      move_to(r, entries[r] + 1);
    }
    if (as_block) push_to_block(weights, steps, out);
  }
}

/// One column of the cubes, in the layout of the squares.
HWY_INLINE void pull_column(const WalkMatrices& matrices, const float* squares, std::size_t column,
                            float* out) {
  const SparsityPattern& pattern = *matrices.pattern;
  Tile<1, kColumnFloats / kLanes> tile;
  tile.each([](std::size_t, std::size_t, Vec& sum) HWY_ATTR { sum = splat(0); });
  for (auto entry = pattern.starts[column]; entry < pattern.starts[column + 1]; ++entry) {
    const float* weights = matrices.deep.data() + (entry * kChannels);
    const float* square = squares + (pattern.columns[entry] * kColumnFloats);
    tile.each([&](std::size_t, std::size_t c, Vec& sum)
                  HWY_ATTR { sum = hn::MulAdd(repeat_channels(weights, c), load(square + c), sum); });
  }
  tile.each([&](std::size_t, std::size_t c, Vec& sum) HWY_ATTR { store(sum, out + c); });
}

/// Splits one column's interleaved channels into four tiles.
HWY_INLINE void separate(const float* interleaved, std::size_t column, TileValues* out) {
  for (std::size_t row = 0; row < kBlockRows; row += kLanes) {
    Vec channels[kChannels];
    hn::LoadInterleaved4(Tag(), interleaved + (row * kChannels), channels[0], channels[1], channels[2],
                         channels[3]);
    for (std::size_t k = 0; k < kChannels; ++k) store(channels[k], &out[k][(column * kBlockRows) + row]);
  }
}

void read_tile(const WalkMatrices& matrices, const float* deep, const float* shallow, std::uint32_t first,
               TileWalks& out) {
  const std::size_t count = std::min(kTileColumns, matrices.pattern->rows() - first);
  if (count < kTileColumns) out = {};
  for (std::size_t c = 0; c < count; ++c) {
    HWY_ALIGN float cube[kColumnFloats];
    pull_column(matrices, deep, first + c, cube);
    separate(deep + ((first + c) * kColumnFloats), c, &out[kDeepSquares]);
    separate(cube, c, &out[kDeepCubes]);
    if (shallow != nullptr) separate(shallow + ((first + c) * kColumnFloats), c, &out[kShallowSquares]);
  }
}

}  // namespace
}  // namespace forelink::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forelink {
namespace {

/// Adds one row of the product, from column `first` on. `out` points at that row's place in column 0.
void push_product(const SparseProduct& product, std::uint32_t row, std::uint32_t first, float* out) {
  const SparseMatrix& left = *product.left;
  const std::size_t* starts = product.right->pattern.starts.data();
  const std::uint32_t* columns = product.right->pattern.columns.data();
  const float* values = product.right->values.data();
  for (auto entry = left.pattern.starts[row]; entry < left.pattern.starts[row + 1]; ++entry) {
    const std::size_t middle = left.pattern.columns[entry];
    const float weight = left.values[entry];
    for (auto end = starts[middle + 1]; end > starts[middle] && columns[end - 1] >= first; --end)
      out[columns[end - 1] * kBlockRows] += weight * values[end - 1];
  }
}

}  // namespace

HWY_EXPORT(push_squares);
HWY_EXPORT(read_tile);

CpuWalkBlock::CpuWalkBlock(const WalkMatrices& matrices)
    : matrices_(&matrices),
      deep_(matrices.pattern->rows() * kBlockRows * kChannels),
      shallow_(matrices.shallow.empty() ? 0 : deep_.size()) {
  for (std::size_t k = 0; k < kProductSums; ++k) {
    if (!matrices.sums[k].empty()) sums_[k].resize((matrices.pattern->rows() + kTileColumns) * kBlockRows);
  }
}

void CpuWalkBlock::start(std::span<const std::uint32_t> rows, std::uint32_t first_column) {
  const auto square = [&](const Floats& values, std::uint32_t first, Floats& out) {
    std::ranges::fill(std::span(out).subspan(first * kBlockRows * kChannels), 0.0F);
    HWY_DYNAMIC_DISPATCH(push_squares)(*matrices_->pattern, values.data(), rows, first, out.data());
  };
  if (!shallow_.empty()) square(matrices_->shallow, first_column, shallow_);
  square(matrices_->deep, 0, deep_);
  for (std::size_t k = 0; k < kProductSums; ++k) {
    if (sums_[k].empty()) continue;
    std::ranges::fill(std::span(sums_[k]).subspan(first_column * kBlockRows), 0.0F);
    for (const SparseProduct& product : matrices_->sums[k]) {
      for (std::size_t r = 0; r < rows.size(); ++r)
        push_product(product, rows[r], first_column, &sums_[k][r]);
    }
  }
}

void CpuWalkBlock::read_square(std::uint32_t column, std::size_t channel, TileValues& out) const {
  const std::size_t count = std::min(kTileColumns, matrices_->pattern->rows() - column) * kBlockRows;
  const float* squares = &deep_[(column * kBlockRows * kChannels) + channel];
  for (std::size_t place = 0; place < count; ++place) out[place] = squares[place * kChannels];
}

void CpuWalkBlock::read(std::uint32_t column, TileWalks& out) const {
  const float* shallow = shallow_.empty() ? nullptr : shallow_.data();
  HWY_DYNAMIC_DISPATCH(read_tile)(*matrices_, deep_.data(), shallow, column, out);
  for (std::size_t k = 0; k < kProductSums; ++k) {
    if (!sums_[k].empty())
      std::copy_n(&sums_[k][column * kBlockRows], kTilePairs, out[kSummedWalks + k].begin());
  }
}

}  // namespace forelink
#endif
