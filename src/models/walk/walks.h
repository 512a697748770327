#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "models/scorer.h"

namespace forelink {

/// Four matrices, the channels, are interleaved so that one 128-bit operation serves them all.
inline constexpr std::size_t kChannels = 4;

struct SparseProduct {
  std::shared_ptr<const SparseMatrix> left;
  std::shared_ptr<const SparseMatrix> right;
};
FORELINK_PACK(SparseProduct, left, right)
/// A symmetric matrix, given as a sum of sparse products that are never formed whole.
using ProductSum = std::vector<SparseProduct>;
inline constexpr std::size_t kProductSums = 2;

/// The symmetric matrices whose powers count walks. Those in `deep` are squared and cubed, and those in
/// `shallow`, which may be empty, are only squared. Their values are at [entry * kChannels + channel].
struct WalkMatrices {
  std::shared_ptr<const SparsityPattern> pattern;
  Floats deep;
  Floats shallow;
  /// These further walks may have any pattern. An empty sum is zero.
  std::array<ProductSum, kProductSums> sums = {};
};
FORELINK_PACK(WalkMatrices, pattern, deep, shallow, sums)

/// `TileWalks` has four groups, which start here. The cube of deep channel c is at kDeepCubes + c.
inline constexpr std::size_t kDeepSquares = 0;
inline constexpr std::size_t kDeepCubes = kChannels;
inline constexpr std::size_t kShallowSquares = 2 * kChannels;
inline constexpr std::size_t kSummedWalks = 3 * kChannels;
using TileWalks = std::array<TileValues, kSummedWalks + kProductSums>;

/// Computes the walks of `WalkMatrices` for one block of rows, on one thread.
class WalkBlock {
 public:
  virtual ~WalkBlock() = default;

  /// Takes up to `kBlockRows` rows, whose columns from `first_column` on can then be read.
  virtual void start(std::span<const TermId> rows, TermId first_column) = 0;
  /// Reads the tile that begins at `column`. Places beyond the last row or column hold zero.
  virtual void read(TermId column, TileWalks& out) const = 0;
  /// Reads at least the first column of that tile.
  virtual void read_column(TermId column, TileWalks& out) const { read(column, out); }
};

}  // namespace forelink
