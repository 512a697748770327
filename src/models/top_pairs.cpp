#include "models/top_pairs.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/random.h"

namespace forelink {

std::uint64_t RankOrder::lot(Pair pair) const {
  const auto [low, high] =
      numbers_ != nullptr ? Pair{(*numbers_)[0][pair.a], (*numbers_)[1][pair.b]} : pair.sorted();
  const std::uint64_t number = (std::uint64_t{low} << 32U) + high;
  return seed_ ? derive_seed(*seed_, number) : number;
}

void TopPairs::offer(const ScoredPair& candidate) {
  if (heap_.size() == count_) {
    if (count_ == 0 || !order_(candidate, heap_.front())) return;
    std::ranges::pop_heap(heap_, order_);
    heap_.pop_back();
  }
  heap_.push_back(candidate);
  std::ranges::push_heap(heap_, order_);
  if (heap_.size() == count_) threshold_ = heap_.front().score;
}

void TopPairs::merge(const TopPairs& other) {
  for (const auto& candidate : other.heap_) offer(candidate);
}

std::vector<ScoredPair> TopPairs::sorted() const {
  auto pairs = heap_;
  std::ranges::sort(pairs, order_);
  return pairs;
}

std::vector<ScoredPair> TileScorer::top_pairs(const Context& context, const Graph& graph,
                                              const TopSearch& search) const {
  std::vector<TopPairs> tops(worker_count(context), TopPairs(search.count, search.order));
  const auto offer = [&](const ScoredTile& tile, std::size_t worker) {
    tops[worker].offer(tile, search.is_wanted);
  };
  sweep_pairs(context, search.step, graph, *this, search.rows, offer, search.prune_below);
  for (const TopPairs& other : std::span(tops).subspan(1)) tops[0].merge(other);
  return tops[0].sorted();
}

}  // namespace forelink
