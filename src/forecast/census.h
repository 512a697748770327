#pragma once

#include <optional>

#include "forecast/guided_search.h"
#include "forecast/target.h"

namespace forelink {

/// Tells any candidate's rank at once, from a list of the best pairs and a histogram of a sample's scores.
class Census {
 public:
  Census() = default;
  /// Lists the best `listed` pairs, as a query without filters finds them.
  Census(const Context& context, const TargetScores& scores, std::size_t listed = kGuidedDepth);

  /// Adds the census to a model's matrices.
  void store(Matrices& matrices) const;
  /// Takes a census out of a model's matrices, if they hold one that fits the target.
  static std::optional<Census> take(Matrices& matrices, const Target& target);

  [[nodiscard]] const std::vector<ScoredPair>& top() const { return top_; }
  /// Whether the list has every candidate.
  [[nodiscard]] bool is_whole() const { return top_.size() == candidates_; }
  /// Returns the rank, counted from 1, and whether that is its place in the list rather than an estimate. The
  /// pair must be as `Target::key_of` gives it.
  [[nodiscard]] std::pair<std::uint64_t, bool> rank_of(const ScoredPair& candidate) const;

  friend void pack(Packer& packer, Census& census) {
    packer(census.top_, census.histogram_, census.candidates_);
  }

 private:
  std::vector<ScoredPair> top_;
  /// Its one row estimates how many candidates below the list fall in each range of scores.
  Matrix histogram_;
  std::uint64_t candidates_ = 0;
};

}  // namespace forelink
