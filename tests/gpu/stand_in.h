#pragma once

#include <atomic>
#include <cstddef>

namespace forelink::test {

/// What a test may change about the stand-in for a GPU, and what it may read.
struct StandIn {
  std::size_t memory = std::size_t{4} << 30U;
  /// Each dense product is multiplied by this.
  float product_factor = 1;
  bool ignores_zeroing = false;
  std::atomic<std::size_t> bytes_sent = 0;
  std::atomic<std::size_t> bytes_fetched = 0;
};

StandIn& stand_in();

}  // namespace forelink::test
