#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "forelink/context.h"

namespace forelink {

std::size_t worker_count(const Context& context);

/// Ends the idle threads, which start again when they are needed. A forked child would wait for them forever.
void release_threads();

constexpr std::size_t blocks_in(std::size_t count, std::size_t block) {
  return (count + block - 1) / block;
}

/// Runs `work(task, worker)` for each task below `tasks`, and rethrows the first exception. Which worker
/// takes a task varies, so a result may depend on the task alone; `worker` only selects scratch space.
void parallel_for(const Context& context, std::size_t tasks,
                  const std::function<void(std::size_t task, std::size_t worker)>& work);

/// Runs `work(begin, end, worker)` over `count` items, in blocks that do not depend on the thread count.
template <typename Work>
void parallel_blocks(const Context& context, std::size_t count, std::size_t block, Work work) {
  parallel_for(context, blocks_in(count, block), [&](std::size_t task, std::size_t worker) {
    work(task * block, std::min(count, (task + 1) * block), worker);
  });
}

/// Deals the blocks out among `shares`, and runs `work(begin, end, share, worker)` for each share's blocks in
/// order. A sum that is kept for each share then does not depend on the thread count.
template <typename Work>
void parallel_shares(const Context& context, std::size_t count, std::size_t block, std::size_t shares,
                     Work work) {
  parallel_for(context, std::min(shares, blocks_in(count, block)),
               [&](std::size_t share, std::size_t worker) {
                 for (auto begin = share * block; begin < count; begin += shares * block)
                   work(begin, std::min(count, begin + block), share, worker);
               });
}

}  // namespace forelink
