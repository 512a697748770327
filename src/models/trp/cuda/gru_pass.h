#pragma once

#include "compute/cuda/float16.h"
#include "models/cuda/strip.h"
#include "models/trp/widths.h"

namespace forelink::gpu {

/// The first three are the parts of a row of W or U. Training also keeps the candidate's part of U h.
enum Gate : std::uint8_t { kUpdate, kReset, kCandidate, kRecurrent, kKeptGates };

/// Lines 4 and 6 of Algorithm 1 and the classifier, from the terms' embeddings to the pairs' logits.
struct GruPass {
  [[nodiscard]] bool trains() const { return gates.size() > 0; }

  /// It has the `terms` rows of one window after those of another.
  DeviceSpan<const Float16> embeddings;
  std::size_t terms = 0;
  std::size_t windows = 0;
  DeviceSpan<const Float16> input_weights;
  DeviceSpan<const Float16> state_weights;
  DeviceSpan<const float> bias;
  DeviceSpan<const float> head;
  DeviceSpan<const float> head_bias;
  DeviceSpan<const TermPair> pairs = {};

  /// The results have a row for each pair after the last window, and `states` may be empty. In training they
  /// have the rows of every window instead.
  DeviceSpan<float> logits = {};
  DeviceSpan<Float16> states = {};
  /// Only training has these two.
  DeviceSpan<Float16> maxima = {};
  DeviceSpan<Float16> gates = {};
};

/// A pair's results do not depend on the other pairs. On a GPU this is the kernel of `gru_block.h`.
void run_gru(const GruPass& pass);

}  // namespace forelink::gpu
