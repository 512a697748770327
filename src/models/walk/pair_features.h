#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "models/walk/walks.h"

namespace forelink {

/// The channel of the decayed link weights.
inline constexpr std::size_t kRecentChannel = 2;

/// Holds what the features of a pair (i, j) are computed from. In order, the features are:
///
///   log1p(walk[sources[f]] * scales(i, f) * scales(j, f))      for each f
///   log1p(100 * Jaccard)                                       from walk[common_neighbors] and the degrees
///   vectors[v].row(i) . vectors[v].row(j)                      for each v
///   |traits(i, t) - traits(j, t)|                              for each t below `gaps`
///   traits(i, t) + traits(j, t)                                for each t
///
/// A sum and a gap say as much as the smaller and the larger value, and the first layer's share of the
/// sums is computed once for each term rather than for each pair.
struct PairFeatures {
  WalkMatrices matrices;
  std::vector<std::size_t> sources;
  Matrix scales;
  std::size_t common_neighbors = 0;
  /// The terms' graph vectors and text vectors. Either matrix may have no columns.
  std::array<const Matrix*, 2> vectors{};
  Matrix traits;
  std::size_t gaps = 0;
  /// The rough score is the recent channel's square times both terms' scales: the decayed WP (s_i s_j)^(1/4).
  std::vector<float> rough_scales;

  [[nodiscard]] std::size_t terms() const { return traits.rows(); }
  [[nodiscard]] float degree(std::size_t term) const {
    return static_cast<float>(matrices.pattern->row(term).size());
  }
  /// Counts the features that come before the sums of traits.
  [[nodiscard]] std::size_t joint_count() const { return sources.size() + 1 + vectors.size() + gaps; }
  [[nodiscard]] std::size_t count() const { return joint_count() + traits.columns(); }

  /// Writes the features of one pair, whose walks are at `place` in the tile.
  void write(std::uint32_t i, std::uint32_t j, const TileWalks& walks, std::size_t place,
             std::span<float> out) const;
};

/// The vectors belong to the model, and are left out.
inline void pack(Packer& packer, PairFeatures& features) {
  auto& [matrices, sources, scales, common_neighbors, vectors, traits, gaps, rough_scales] = features;
  packer(matrices, sources, scales, common_neighbors, traits, gaps, rough_scales);
}

}  // namespace forelink
