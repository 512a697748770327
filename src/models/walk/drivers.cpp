#include "models/walk/drivers.h"

#include <array>
#include <bit>
#include <cmath>

#include "compute/dense.h"
#include "models/walk/features.h"

namespace forelink {
namespace {

constexpr std::array kGroups{"shared neighbors", "recently shared neighbors", "similar places in the graph",
                             "similar descriptions", "how much each term is studied"};
constexpr std::size_t kSubsets = 1U << kGroups.size();
/// The Shapley weight of a subset of k other groups is k! (4 - k)! / 5!.
constexpr std::array<double, kGroups.size()> kOrders{1.0 / 5, 1.0 / 20, 1.0 / 30, 1.0 / 20, 1.0 / 5};
constexpr std::size_t kSampledTiles = 16;

std::size_t group_of(const PairFeatures& features, std::size_t feature) {
  const std::size_t walks = features.sources.size();
  const std::size_t own_walks = walks - kBorrowedWalks;
  if (feature < own_walks) return feature >= own_walks - kRecentWalks ? 1 : 0;
  // Lookalikes go with the graph's vectors, and relatives with the text's.
  if (feature < walks) return 2 + feature - own_walks;
  return feature == walks ? 0 : std::min<std::size_t>(feature - walks + 1, 4);
}

}  // namespace

std::vector<Driver> walk_drivers(const WalkEngine& engine, const PairFeatures& features,
                                 const Network& network, Pair pair) {
  const auto spaced = [&](std::size_t k, std::size_t of) {
    return static_cast<std::uint32_t>(((2 * k) + 1) * features.terms() / (2 * of));
  };
  std::vector<std::uint32_t> rows{pair.a};
  for (std::size_t k = 0; k + 1 < kBlockRows; ++k) rows.push_back(spaced(k, kBlockRows - 1));
  const auto block = engine.make_walks(features.matrices);
  block->start(rows, 0);
  TileWalks walks{};
  Floats own(features.count());
  Floats ordinary(features.count());
  for (std::size_t tile = 0; tile < kSampledTiles; ++tile) {
    const std::uint32_t column = spaced(tile, kSampledTiles);
    block->read(column, walks);
    for (std::size_t row = 1; row < rows.size(); ++row) {
      if (rows[row] == column) continue;
      features.write(rows[row], column, walks, row, own);
      add_scaled(own, 1.0F / (kSampledTiles * (kBlockRows - 1)), ordinary);
    }
  }
  block->read(pair.b, walks);
  features.write(pair.a, pair.b, walks, 0, own);

  Matrix inputs(kSubsets, features.count());
  for (std::size_t subset = 0; subset < kSubsets; ++subset) {
    for (std::size_t f = 0; f < features.count(); ++f)
      inputs(subset, f) = ((subset >> group_of(features, f)) & 1U) != 0 ? own[f] : ordinary[f];
  }
  NetworkPass pass(kSubsets);
  const auto logits = pass.forward(network, inputs.view());
  std::vector<Driver> drivers;
  for (std::size_t group = 0; group < kGroups.size(); ++group) {
    const std::size_t bit = std::size_t{1} << group;
    double effect = 0;
    for (std::size_t subset = 0; subset < kSubsets; ++subset) {
      if ((subset & bit) == 0)
        effect += kOrders[static_cast<std::size_t>(std::popcount(subset))] *
                  (logits[subset | bit] - logits[subset]);
    }
    drivers.push_back({kGroups[group], std::exp(effect)});
  }
  return drivers;
}

}  // namespace forelink
