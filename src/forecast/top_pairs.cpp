#include "forecast/top_pairs.h"

#include <algorithm>

#include "base/random.h"

namespace forelink {

std::uint64_t RankOrder::lot(Pair pair) const {
  return derive_seed(seed_, (std::uint64_t{std::min(pair.a, pair.b)} << 32U) + std::max(pair.a, pair.b));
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

}  // namespace forelink
