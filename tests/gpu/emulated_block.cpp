// Runs a fused kernel's own source on the host, with `compute/cuda/warp.h` as NVIDIA's PTX manual describes
// it. Each of a block's threads has its own stack. A warp runs as far ahead of the others as the barriers let
// it, so that a missing one shows.

#include <ucontext.h>

#include <array>
#include <functional>
#include <memory>

#include "models/trp/cuda/gru_block.h"
#include "stand_in.h"

namespace forelink::gpu {
namespace {

constexpr std::uint32_t kWarpSize = 32;

enum class Wait : std::uint8_t { kForWarp, kForBlock, kDone };

struct EmulatedThread {
  ucontext_t context;
  std::array<char, std::size_t{64} << 10U> stack;
  Wait wait;
  const void* shown;
};

struct EmulatedBlock {
  void run(bool from_last_warp);

  std::function<void()> body;
  ucontext_t scheduler;
  std::array<EmulatedThread, fused::kThreads> threads;
  std::uint32_t running;
};

EmulatedBlock* emulated = nullptr;

void pause_thread(Wait wait) {
  EmulatedThread& thread = emulated->threads[emulated->running];
  thread.wait = wait;
  swapcontext(&thread.context, &emulated->scheduler);
}

void EmulatedBlock::run(bool from_last_warp) {
  emulated = this;
  for (EmulatedThread& thread : threads) {
    getcontext(&thread.context);
    thread.context.uc_stack.ss_sp = thread.stack.data();
    thread.context.uc_stack.ss_size = thread.stack.size();
    thread.context.uc_link = nullptr;
    makecontext(&thread.context, [] { emulated->body(), pause_thread(Wait::kDone); }, 0);
  }
  const auto require_agreement = [&](std::uint32_t first, std::uint32_t count) {
    for (std::uint32_t k = first; k < first + count; ++k) {
      if (threads[k].wait != threads[first].wait) fail("a kernel", "its threads wait for different things");
    }
  };
  do {
    for (std::uint32_t warp = 0; warp < fused::kWarps; ++warp) {
      const std::uint32_t first = kWarpSize * (from_last_warp ? fused::kWarps - 1 - warp : warp);
      do {
        for (running = first; running < first + kWarpSize; ++running)
          swapcontext(&scheduler, &threads[running].context);
        require_agreement(first, kWarpSize);
      } while (threads[first].wait == Wait::kForWarp);
    }
    require_agreement(0, fused::kThreads);
  } while (threads[0].wait != Wait::kDone);
}

/// Returns what each thread of the warp has given.
template <typename T>
std::array<T, kWarpSize> share_in_warp(const T& own) {
  emulated->threads[emulated->running].shown = &own;
  pause_thread(Wait::kForWarp);
  std::array<T, kWarpSize> all;
  for (std::uint32_t k = 0; k < kWarpSize; ++k)
    all[k] = *static_cast<const T*>(emulated->threads[(emulated->running / kWarpSize * kWarpSize) + k].shown);
  pause_thread(Wait::kForWarp);
  return all;
}

float half_of_word(std::uint32_t word, std::uint32_t which) {
  return widened({static_cast<std::uint16_t>(word >> (16 * which))});
}

}  // namespace

std::uint32_t thread_in_block() {
  return emulated->running;
}

void meet_other_warps() {
  pause_thread(Wait::kForBlock);
}

float value_across(float value, int bits) {
  return share_in_warp(value)[(thread_in_block() % kWarpSize) ^ bits];
}

LeftFragment load_left(const Float16* address) {
  const auto rows = share_in_warp(load_once(address));
  const std::uint32_t lane = thread_in_block() % kWarpSize;
  LeftFragment a{};
  for (std::uint32_t k = 0; k < 4; ++k) a.words[k] = rows[(8 * k) + (lane / 4)].values[lane % 4];
  return a;
}

void multiply_add(const LeftFragment& a, const RightFragment& b, float (&sums)[4]) {
  const auto all = share_in_warp(std::pair(a, b));
  const std::uint32_t lane = thread_in_block() % kWarpSize;
  for (std::uint32_t i = 0; i < 4; ++i) {
    const std::uint32_t row = (lane / 4) + (8 * (i / 2));
    const std::uint32_t column = (2 * (lane % 4)) + (i % 2);
    for (std::uint32_t k = 0; k < 16; ++k) {
      sums[i] +=
          half_of_word(all[(4 * (row % 8)) + (k % 8 / 2)].first.words[(row / 8) + (2 * (k / 8))], k % 2) *
          half_of_word(all[(4 * column) + (k % 8 / 2)].second.words[k / 8], k % 2);
    }
  }
}

OctetWords load_once(const Float16* address) {
  require_aligned(address, sizeof(OctetWords));
  OctetWords words{};
  std::memcpy(&words, address, sizeof words);
  return words;
}

std::uint32_t larger_of(std::uint32_t x, std::uint32_t y) {
  return narrowed(std::max(half_of_word(x, 0), half_of_word(y, 0)),
                  std::max(half_of_word(x, 1), half_of_word(y, 1)));
}

/// It errs as far as the hardware may.
float quick_tanh(float x) {
  return widened(narrowed(std::tanh(x)));
}

}  // namespace forelink::gpu

namespace forelink::test {

void emulate_gru(const gpu::GruPass& pass) {
  constexpr std::uint32_t kBlocks = 2;
  const auto block = std::make_unique<gpu::EmulatedBlock>();
  const auto memory = std::make_unique<gpu::fused::TileMemory>();
  for (std::uint32_t k = 0; k < kBlocks && k * gpu::fused::kTile < pass.pairs.size(); ++k) {
    std::memset(memory.get(), 0xFF, sizeof *memory);
    block->body = [&] {
      if (pass.trains()) return gpu::fused::GruBlock<true>(pass, *memory).run(k, kBlocks);
      return gpu::fused::GruBlock<false>(pass, *memory).run(k, kBlocks);
    };
    block->run(k % 2 == 1);
  }
}

}  // namespace forelink::test
