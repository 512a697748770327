#pragma once

// The GRU as one kernel, so that no state or gate passes through the device's memory in scoring.
//
// A block's registers hold all of W and U: each of its 8 warps has the weights of 16 columns of the state.
// The block takes a tile of pairs through every window, and its warps trade the new states through shared
// memory.

#include "compute/cuda/convert.h"
#include "compute/cuda/launch.h"
#include "compute/cuda/warp.h"
#include "models/trp/cuda/gru_pass.h"

namespace forelink::gpu::fused {

inline constexpr int kWidth = kTrpWidth;
inline constexpr int kWarps = kWidth / 16;
inline constexpr int kThreads = 32 * kWarps;
/// A product goes 16 inputs deep at a time.
inline constexpr int kDepths = kWidth / 16;
/// A tile is worked off in slices, each of the 16 pairs that the tensor cores take.
inline constexpr int kSlices = 2;
inline constexpr int kTile = 16 * kSlices;

/// A thread has four columns in a row of the states, for two pairs of each slice.
using Four = Packet<float, 4>;
/// The padding puts 8 rows in different banks.
using TileRows = Float16[kTile][kWidth + 8];

/// The arrays that come in twos are read for one window while they are written for the next.
struct TileMemory {
  TileRows maxima[2];
  TileRows states[2];
  /// Each thread's own part of the states, unrounded.
  Four exact_states[kSlices][2][kThreads];
  Four bias[3][kWidth / 4];
  Four head[kWidth / 4];
  float logit_parts[2][kWarps][kTile];
};
static_assert(sizeof(TileMemory) <= std::size_t{64} << 10U,
              "Compute capability 7.5 has no more shared memory.");

FORELINK_DEVICE inline std::uint32_t own_row(int slice, int pair) {
  return (16 * slice) + (8 * pair) + (thread_in_block() % 32 / 4);
}

/// Returns which `Four` of a row is the thread's.
FORELINK_DEVICE inline std::uint32_t own_four() {
  return (thread_in_block() / 32 * 4) + (thread_in_block() % 4);
}

FORELINK_DEVICE inline void store_own(const Four& four, Float16* row) {
  const float* x = four.values;
  store_packet<Packet<std::uint32_t, 2>>({{narrowed(x[0], x[1]), narrowed(x[2], x[3])}},
                                         row + (4 * own_four()));
}

FORELINK_DEVICE inline float quick_logistic(float x) {
  return fmaf(0.5F, quick_tanh(0.5F * x), 0.5F);
}

/// A warp's columns of W or U, for each gate in two fragments. They are dealt out so that each thread's sums
/// are those of its `Four`.
struct WarpWeights {
  FORELINK_DEVICE explicit WarpWeights(const Float16* matrix) {
    const std::uint32_t g = thread_in_block() % 32 / 4;
    const std::uint32_t t = thread_in_block() % 4;
    const Float16* own =
        matrix + (2 * t * kGateWidth) + (thread_in_block() / 32 * 16) + (g / 2 * 4) + (g % 2);
    FORELINK_UNROLL
    for (int i = 0; i < kDepths * 12; ++i) {
      const int depth = i / 12;
      const int gate = i / 4 % 3;
      const int side = i / 2 % 2;
      const int word = i % 2;
      const Float16* at = own + (((16 * depth) + (8 * word)) * kGateWidth) + (gate * kWidth) + (2 * side);
      fragments[depth][gate][side].words[word] = at[0].bits | (std::uint32_t{at[kGateWidth].bits} << 16U);
    }
  }

  RightFragment fragments[kDepths][3][2];
};

/// A thread's sums for its two pairs of a slice.
struct GateSums {
  FORELINK_DEVICE explicit GateSums(const TileMemory& memory) {
    FORELINK_UNROLL
    for (int gate = 0; gate < kKeptGates; ++gate) {
      const Four bias = gate == kRecurrent ? Four{} : memory.bias[gate][own_four()];
      FORELINK_UNROLL
      for (int i = 0; i < 8; ++i) at(gate, i / 4, i % 4) = bias.values[i % 4];
    }
  }

  FORELINK_DEVICE float& at(int gate, int pair, int column) {
    return sums[gate][column / 2][(2 * pair) + (column % 2)];
  }

  /// Adds a slice's rows times the weights. The candidate's part goes to the sums of `last`.
  FORELINK_DEVICE void add_product(const TileRows& rows, int slice, const WarpWeights& weights, int last) {
    const Float16* own = &rows[(16 * slice) + (thread_in_block() % 16)][thread_in_block() % 32 / 16 * 8];
    FORELINK_UNROLL
    for (int depth = 0; depth < kDepths; ++depth) {
      const LeftFragment left = load_left(own + (16 * depth));
      FORELINK_UNROLL
      for (int i = 0; i < 6; ++i)
        multiply_add(left, weights.fragments[depth][i / 2][i % 2],
                     sums[i / 2 == kCandidate ? last : i / 2][i % 2]);
    }
  }

  float sums[kKeptGates][2][4];
};

/// A tile in one window.
struct Stage {
  std::uint32_t first_pair;
  std::uint32_t window;
  /// Which of `TileMemory`'s twos it reads.
  std::uint32_t turn;
};

template <bool Trains>
class GruBlock {
 public:
  FORELINK_DEVICE GruBlock(const GruPass& pass, TileMemory& memory) : pass_(pass), memory_(memory) {}

  /// Runs on each of a block's `kThreads` threads. The blocks take turns at the tiles.
  FORELINK_DEVICE void run(std::uint32_t block, std::uint32_t blocks) const {
    if (const std::uint32_t k = thread_in_block(); k < kWidth) {
      for (int gate = 0; gate < 3; ++gate)
        memory_.bias[gate][k / 4].values[k % 4] = pass_.bias[(gate * kWidth) + k];
      memory_.head[k / 4].values[k % 4] = pass_.head[k];
    }
    Stage stage{block * kTile, 0, 0};
    for (int slice = 0; slice < kSlices; ++slice) put_maxima(stage, slice, fetch(stage, slice));
    const WarpWeights input_weights(pass_.input_weights.address());
    const WarpWeights state_weights(pass_.state_weights.address());
    meet_other_warps();

    // Two warps share each tensor core. One meets the others before its gates and one after them, so that one
    // multiplies while the other does its gates. A slice's results are not read until two meetings later.
    const bool is_late = thread_in_block() >= kThreads / 2;
    Stage last{count(), 0, 0};
    while (stage.first_pair < count()) {
      const bool is_last_window = stage.window + 1 == pass_.windows;
      const Stage next{stage.first_pair + (is_last_window ? blocks * kTile : 0),
                       is_last_window ? 0 : stage.window + 1, stage.turn ^ 1U};
      FORELINK_NO_UNROLL
      for (int slice = 0; slice < kSlices; ++slice) {
        // The next stage's embeddings arrive while the tensor cores work.
        const Embeddings fetched = fetch(next, slice);
        GateSums sums(memory_);
        sums.add_product(memory_.maxima[stage.turn], slice, input_weights, kCandidate);
        if (stage.window > 0) sums.add_product(memory_.states[stage.turn], slice, state_weights, kRecurrent);
        if (is_late) meet_other_warps();
        update_state(stage, slice, 0, sums);
        update_state(stage, slice, 1, sums);
        put_maxima(next, slice, fetched);
        if (gives_results(stage)) {
          put_state(stage, slice, 0);
          put_state(stage, slice, 1);
        }
        if (!is_late) meet_other_warps();
        if (slice == 0) put_logits(last);
      }
      last = stage;
      stage = next;
    }
    meet_other_warps();
    put_logits(last);
  }

 private:
  /// In fetching, 16 threads share a pair, and each has an octet of its two embeddings.
  struct Embeddings {
    OctetWords a;
    OctetWords b;
  };

  [[nodiscard]] FORELINK_DEVICE std::uint32_t count() const { return pass_.pairs.size(); }
  [[nodiscard]] FORELINK_DEVICE bool has_pair(Stage stage, std::uint32_t row) const {
    return stage.first_pair + row < count();
  }
  [[nodiscard]] FORELINK_DEVICE bool gives_results(Stage stage) const {
    return Trains || stage.window + 1 == pass_.windows;
  }
  [[nodiscard]] FORELINK_DEVICE std::size_t result_row(Stage stage, std::uint32_t row) const {
    return (Trains ? std::size_t{stage.window} * count() : 0) + stage.first_pair + row;
  }

  /// The last pair stands in for those beyond it.
  [[nodiscard]] FORELINK_DEVICE Embeddings fetch(Stage stage, int slice) const {
    const std::uint32_t row = (16 * slice) + (thread_in_block() / 16);
    const TermPair pair = pass_.pairs[has_pair(stage, row) ? stage.first_pair + row : count() - 1];
    const std::uint32_t first = stage.window * static_cast<std::uint32_t>(pass_.terms);
    const auto load = [&](std::uint32_t term) {
      return load_once(
          &pass_.embeddings[(std::size_t{first + term} * kWidth) + (thread_in_block() % 16 * 8)]);
    };
    return {load(pair.a), load(pair.b)};
  }

  FORELINK_DEVICE void put_maxima(Stage stage, int slice, const Embeddings& both) const {
    OctetWords larger;
    FORELINK_UNROLL
    for (int k = 0; k < 4; ++k) larger.values[k] = larger_of(both.a.values[k], both.b.values[k]);
    const std::uint32_t row = (16 * slice) + (thread_in_block() / 16);
    const std::uint32_t column = thread_in_block() % 16 * 8;
    store_packet(larger, &memory_.maxima[stage.turn][row][column]);
    if (Trains && has_pair(stage, row))
      store_packet(larger, &pass_.maxima[(result_row(stage, row) * kWidth) + column]);
  }

  /// Equation 5, for one of the thread's two pairs.
  FORELINK_DEVICE void update_state(Stage stage, int slice, int pair, GateSums& sums) const {
    const std::uint32_t row = own_row(slice, pair);
    Four& exact = memory_.exact_states[slice][pair][thread_in_block()];
    Four state = stage.window > 0 ? exact : Four{};
    Four gates[kKeptGates];
    FORELINK_UNROLL
    for (int k = 0; k < 4; ++k) {
      const float update = gates[kUpdate].values[k] = quick_logistic(sums.at(kUpdate, pair, k));
      const float reset = gates[kReset].values[k] = quick_logistic(sums.at(kReset, pair, k));
      const float recurrent = gates[kRecurrent].values[k] = sums.at(kRecurrent, pair, k);
      const float candidate = gates[kCandidate].values[k] =
          quick_tanh(fmaf(reset, recurrent, sums.at(kCandidate, pair, k)));
      state.values[k] = fmaf(update, candidate - state.values[k], state.values[k]);
    }
    exact = state;
    store_own(state, memory_.states[stage.turn ^ 1U][row]);
    if (Trains && has_pair(stage, row)) {
      Float16* kept = &pass_.gates[result_row(stage, row) * kKeptGates * kWidth];
      FORELINK_UNROLL
      for (int gate = 0; gate < kKeptGates; ++gate) store_own(gates[gate], kept + (gate * kWidth));
    }
  }

  /// Gives out one pair's new state, and the warp's part of its logit.
  FORELINK_DEVICE void put_state(Stage stage, int slice, int pair) const {
    const std::uint32_t row = own_row(slice, pair);
    const Four state = memory_.exact_states[slice][pair][thread_in_block()];
    const Four head = memory_.head[own_four()];
    float part = 0;
    FORELINK_UNROLL
    for (int k = 0; k < 4; ++k) part = fmaf(state.values[k], head.values[k], part);
    part += value_across(part, 1);
    part += value_across(part, 2);
    if (thread_in_block() % 4 == 0) memory_.logit_parts[stage.turn][thread_in_block() / 32][row] = part;
    if (pass_.states.size() > 0 && has_pair(stage, row))
      store_own(state, &pass_.states[result_row(stage, row) * kWidth]);
  }

  FORELINK_DEVICE void put_logits(Stage stage) const {
    const std::uint32_t row = thread_in_block();
    if (!gives_results(stage) || row >= kTile || !has_pair(stage, row)) return;
    float logit = pass_.head_bias[0];
    FORELINK_UNROLL
    for (const auto& parts : memory_.logit_parts[stage.turn]) logit += parts[row];
    pass_.logits[result_row(stage, row)] = logit;
  }

  const GruPass& pass_;
  TileMemory& memory_;
};

}  // namespace forelink::gpu::fused
