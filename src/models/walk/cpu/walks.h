#pragma once

#include "models/walk/walks.h"

namespace forelink {

/// Squares are sparse, so they are pushed along the two-step paths. Cubes are dense, so each column pulls
/// from the squares of its neighbors, for all the block's rows at once. With terms numbered by falling
/// degree, the columns after a row hold few of the entries, which makes the upper triangle cheap.
class CpuWalkBlock final : public WalkBlock {
 public:
  explicit CpuWalkBlock(const WalkMatrices& matrices);

  void start(std::span<const TermId> rows, TermId first_column) override;
  void read(TermId column, TileWalks& out) const override;
  /// Reads only the square of one deep matrix, which costs next to nothing.
  void read_square(TermId column, std::size_t channel, TileValues& out) const;

 private:
  const WalkMatrices* matrices_;
  /// The squares are at [(column * kBlockRows + row) * kChannels + channel].
  Floats deep_;
  Floats shallow_;
  /// The sums are at [column * kBlockRows + row], with room for a whole last tile.
  std::array<Floats, kProductSums> sums_;
};

}  // namespace forelink
