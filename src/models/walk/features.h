#pragma once

#include <cstdint>
#include <vector>

#include <span>
#include <string>
#include "graph/backbone.h"
#include "graph/weights.h"
#include "models/walk/pair_features.h"

namespace forelink {

/// The walks are those over all links, then so many over the decayed weights, and then the borrowed ones.
inline constexpr std::size_t kRecentWalks = 5;
inline constexpr std::size_t kBorrowedWalks = 2;
/// The channel of the decayed weights.
inline constexpr std::size_t kRecentChannel = 2;

/// The decay of the recent links: a half-life of 0.6 horizons.
Decay walk_decay(Span horizon);

/// Writes N = W / sqrt(s_i s_j) as one channel of `values`, and returns each term's sqrt(s).
///
/// With P = W / s by rows, WP = sqrt(s_i s_j) N^2 and WPP = sqrt(s_i s_j) N^3, so every walk feature is a
/// power of one symmetric matrix times a scale for each of the two terms.
std::vector<float> set_walk_channel(const LinkWeights& weights, std::size_t channel, Floats& values);

/// The walk model's features on one graph, but for the vectors and the lenders, which the caller adds.
class WalkFeatures {
 public:
  /// `kinds` are those of `term_traits`, and `max_links` is that of the `Backbone`.
  WalkFeatures(const Context& context, const Graph& graph, Span horizon,
               std::span<const std::string> kinds = {}, std::size_t max_links = 0);

  /// Adds the borrowed walks, from the lists of `find_lookalikes` and `find_relatives`.
  void borrow(const Matrix& lookalikes, const Matrix& relatives);

  PairFeatures pairs;
  /// The feature that is the decayed WPP.
  std::size_t recent_walk = 0;
  /// With these two factors the square of the recent channel is the decayed WP (s_i s_j)^(1/4). Of the cheap
  /// scores it best tells which pairs the model will rank high.
  std::vector<float> promise_scales;
  /// The specificity of the decayed links, in rows of length 1. Its SVD gives the graph vectors.
  SparseMatrix profiles;

 private:
  /// What a term borrows: the specificity of the links, without decay.
  std::shared_ptr<const SparseMatrix> lent_;
};

}  // namespace forelink
