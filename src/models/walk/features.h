#pragma once

#include <span>
#include <string>
#include <vector>

#include "graph/backbone.h"
#include "models/walk/pair_features.h"

namespace forelink {

/// The walk features end with five over the decayed weights, and then two over the links of similar terms.
inline constexpr std::size_t kRecentWalks = 5;
inline constexpr std::size_t kBorrowedWalks = 2;

/// Writes N = W / sqrt(s_i s_j) as one channel of `values`, and returns each term's sqrt(s).
///
/// With P = W / s by rows, WP = sqrt(s_i s_j) N^2 and WPP = sqrt(s_i s_j) N^3, so every walk feature is a
/// power of one symmetric matrix times a scale for each of the two terms.
std::vector<float> set_walk_channel(const LinkWeights& weights, std::size_t channel, Floats& values);

/// The walk model's features on one graph. The caller adds the term vectors and calls `borrow`.
class WalkFeatures {
 public:
  /// `kinds` are those of `term_traits`, and `max_links` is that of the `Backbone`.
  WalkFeatures(const Context& context, const Graph& graph, Span horizon,
               std::span<const std::string> kinds = {}, std::size_t max_links = 0);

  /// Adds the borrowed walks, from the lists of `find_lookalikes` and `find_relatives`.
  void borrow(const Matrix& lookalikes, const Matrix& relatives);

  /// Returns the feature that stands for one of `baselines()`.
  [[nodiscard]] std::size_t feature_of(std::string_view baseline) const;

  PairFeatures pairs;
  /// The index of the decayed WPP among the features.
  std::size_t recent_walk = 0;
  /// The specificity of the decayed links, in rows of length 1. Its SVD gives the graph vectors.
  SparseMatrix profiles;

 private:
  std::size_t resource_allocation_ = 0;
  std::shared_ptr<const SparseMatrix> undecayed_specificity_;
};

}  // namespace forelink
