#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compute/walks.h"
#include "models/walk/network.h"
#include "models/walk/pair_features.h"

namespace forelink {

/// A network over `PairFeatures`, with the first layer's share of each term worked out.
struct PairNetwork {
  PairNetwork(const PairFeatures& pair_features, const Network& trained);

  const PairFeatures* features;
  const Network* network;
  /// Terms by hidden units: the term's traits times their weights, and half the bias.
  Matrix term_sums;
};

/// Logits for one block of rows, a tile at a time. The features and both hidden layers of a tile stay in
/// the first-level cache, with one pair in each vector lane. `PairFeatures::write` followed by
/// `NetworkPass::forward` is the plain version.
class PairNetworkBlock {
 public:
  explicit PairNetworkBlock(const PairNetwork& model);

  /// As `WalkBlock::start`.
  void start(std::span<const std::uint32_t> rows, std::uint32_t first_column);
  void score(std::uint32_t column, TileValues& logits);
  [[nodiscard]] const WalkBlock& walks() const { return walks_; }

  /// What the kernel reads of the block's rows, each with a column for a row, and where it works.
  struct Scratch {
    Matrix scales;
    Matrix degrees;
    Matrix traits;
    Matrix term_sums;
    std::vector<Matrix> vectors;
    TileWalks walks{};
    /// Features, and then hidden units, by pairs.
    Matrix inputs;
    Matrix hidden;
  };

 private:
  const PairNetwork* model_;
  WalkBlock walks_;
  Scratch scratch_;
};

}  // namespace forelink
