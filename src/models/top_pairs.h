#pragma once

#include <cstdint>
#include <vector>

#include "models/scorer.h"

namespace forelink {

/// The numbers by which the first and the second term of a pair draw their lot, if not by their own.
using LotNumbers = std::array<std::vector<std::uint32_t>, 2>;

/// The order of a forecast: by falling score, with ties broken at random by the seed. It is total, so the
/// best K of a set do not depend on the order in which they are met.
class RankOrder {
 public:
  /// Without a seed, a tie goes to the terms with the lower numbers, which have more links.
  explicit RankOrder(std::optional<std::uint64_t> seed, const LotNumbers* numbers = nullptr)
      : seed_(seed), numbers_(numbers) {}

  bool operator()(const ScoredPair& x, const ScoredPair& y) const {
    return x.score != y.score ? x.score > y.score : lot(x.pair) < lot(y.pair);
  }

 private:
  [[nodiscard]] std::uint64_t lot(Pair pair) const;

  std::optional<std::uint64_t> seed_;
  const LotNumbers* numbers_;
};

/// Asks for the best `count` candidates (a, b) that are wanted. The other fields are as in `sweep_pairs`.
struct TopSearch {
  std::string step;
  std::span<const TermId> rows;
  std::size_t count;
  RankOrder order;
  std::function<bool(const ScoredPair&)> is_wanted;
  float prune_below = 0;
};

class TopPairs {
 public:
  TopPairs(std::size_t count, RankOrder order) : count_(count), order_(order) {}

  /// A pair that scores less cannot enter. It is always above `kNoCandidate`.
  [[nodiscard]] float threshold() const { return threshold_; }
  [[nodiscard]] bool is_full() const { return heap_.size() == count_; }
  void offer(const ScoredPair& candidate);

  /// Offers the tile's candidates for which `allows(candidate)` holds. It asks only if they could enter.
  template <typename Allows>
  void offer(const ScoredTile& tile, const Allows& allows) {
    int entering = 0;
    for (const float score : tile.scores) entering += score >= threshold_ ? 1 : 0;
    for (std::size_t place = 0; entering > 0 && place < kTilePairs; ++place) {
      if (tile.scores[place] < threshold_) continue;
      if (const ScoredPair candidate{tile.scores[place], tile.pair_at(place)}; allows(candidate))
        offer(candidate);
    }
  }

  void merge(const TopPairs& other);
  [[nodiscard]] std::vector<ScoredPair> sorted() const;

 private:
  std::size_t count_;
  RankOrder order_;
  /// The worst pair is on top.
  std::vector<ScoredPair> heap_;
  float threshold_ = std::numeric_limits<float>::lowest();
};

}  // namespace forelink
