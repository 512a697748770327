#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include <vector>
#include "compute/matrix.h"

namespace forelink {

/// Pairs are worked a tile at a time: a block of 16 terms against 6 consecutive ones.
inline constexpr std::size_t kBlockRows = 16;
inline constexpr std::size_t kTileColumns = 6;
inline constexpr std::size_t kTilePairs = kBlockRows * kTileColumns;

/// One value for each pair of a tile, at [column * kBlockRows + row].
struct alignas(64) TileValues : std::array<float, kTilePairs> {};

/// Matrices travel in fours, so that one 128-bit operation serves them all.
inline constexpr std::size_t kChannels = 4;

/// A symmetric matrix, as a sum of sparse products that are never formed whole.
struct SparseProduct {
  std::shared_ptr<const SparseMatrix> left;
  std::shared_ptr<const SparseMatrix> right;
};
using ProductSum = std::vector<SparseProduct>;
inline constexpr std::size_t kProductSums = 2;

/// Two groups of four symmetric matrices with one pattern. Values are at [entry * kChannels + channel].
struct WalkMatrices {
  std::shared_ptr<const Pattern> pattern;
  /// Squared and cubed.
  Floats deep;
  /// Only squared. May be empty.
  Floats shallow;
  /// Further walks, of any pattern. An empty one is zero.
  std::array<ProductSum, kProductSums> sums = {};
};

/// Where a power of one matrix is in `TileWalks`.
constexpr std::size_t deep_square(std::size_t channel) {
  return channel;
}
constexpr std::size_t deep_cube(std::size_t channel) {
  return kChannels + channel;
}
constexpr std::size_t shallow_square(std::size_t channel) {
  return (2 * kChannels) + channel;
}
constexpr std::size_t product_sum(std::size_t sum) {
  return (3 * kChannels) + sum;
}
inline constexpr std::size_t kWalkCounts = product_sum(kProductSums);
using TileWalks = std::array<TileValues, kWalkCounts>;

/// The squares and cubes of `WalkMatrices` for one block of rows, in memory of block x terms.
///
/// Squares are sparse, so they are pushed along the two-step paths. Cubes are dense, so each column pulls
/// from the squares of its neighbors, for all the block's rows at once. With terms numbered by falling
/// degree, the columns after a row hold few of the entries, which makes the upper triangle cheap.
class WalkBlock {
 public:
  explicit WalkBlock(const WalkMatrices& matrices);

  /// Takes up to `kBlockRows` rows, whose columns from `first_column` on can then be read.
  void start(std::span<const std::uint32_t> rows, std::uint32_t first_column);
  /// The tile that begins at `column`. Places beyond the last row or column hold zero.
  void read(std::uint32_t column, TileWalks& out) const;
  /// Only the square of one deep matrix, which costs next to nothing.
  void read_square(std::uint32_t column, std::size_t channel, TileValues& out) const;

 private:
  const WalkMatrices* matrices_;
  /// At [(column * kBlockRows + row) * kChannels + channel].
  Floats deep_;
  Floats shallow_;
  /// At [column * kBlockRows + row], with room for a whole last tile.
  std::array<Floats, kProductSums> sums_;
};

}  // namespace forelink
