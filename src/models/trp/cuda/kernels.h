#pragma once

#include "compute/cuda/float16.h"
#include "models/cuda/strip.h"
#include "models/trp/widths.h"

namespace forelink::gpu {

// These are TRP's element-wise steps between its matrix products, as in `cpu/kernels.h`. Each array holds
// whole rows. Every sum has a fixed order and no atomics, so a run can be repeated to the bit. `work` is as
// `reduce_rows` takes it.

/// Replaces each value by its ReLU.
void rectify(DeviceSpan<Float16> values);
/// Turns the derivatives by its results into those by its inputs.
void reverse_rectify(DeviceSpan<const Float16> results, DeviceSpan<Float16> errors);
/// Scales each row to length 1.
void normalize_embeddings(DeviceSpan<Float16> values, DeviceSpan<float> inverse_lengths);
void reverse_normalize(DeviceSpan<const Float16> results, DeviceSpan<const float> inverse_lengths,
                       DeviceSpan<Float16> errors);

/// The largest values so far in an octet of columns, and the terms that sent those above zero.
struct Largest {
  Octet octet;
  int senders[Octet::kCount];
};

/// The largest ReLU(message + bias) among each term's neighbors. `winners` gets the first that has it, or -1.
void pool_neighbors(SparseSpan<float> neighbors, DeviceSpan<const Float16> messages,
                    DeviceSpan<const float> bias, DeviceSpan<Largest> work, DeviceSpan<Float16> pooled,
                    DeviceSpan<int> winners);
/// Reverses it: each term sums the errors of the receivers, in the columns where it won.
void unpool_errors(SparseSpan<float> receivers, DeviceSpan<const Float16> errors,
                   DeviceSpan<const int> winners, DeviceSpan<Octet> work, DeviceSpan<Float16> out);

/// Lists the pairs of a strip from the place `first` on.
void list_pairs(Strip strip, std::size_t first, DeviceSpan<TermPair> pairs);
/// Takes the derivatives by the maxima of each pair's two embeddings back to the terms, in every window. A
/// row of `pairs_of_terms` lists the pairs that a term is in. A tie is shared equally.
void spread_pair_errors(DeviceSpan<const Float16> embeddings, DeviceSpan<const TermPair> pairs,
                        SparseSpan<float> pairs_of_terms, DeviceSpan<const Float16> errors,
                        DeviceSpan<Octet> work, DeviceSpan<Float16> term_errors);

/// One window of the GRU's backward pass. `previous` and `by_recurrent` are empty in the first.
struct GruReversal {
  /// These two are as `GruPass` left them.
  DeviceSpan<const Float16> gates;
  DeviceSpan<const Float16> previous;
  /// The derivatives by the states are `errors`, plus `factor` times `slopes` times `head`, plus `factor`
  /// times `more_errors` unless that is empty. `errors` is left with the part that passes straight to the
  /// previous states.
  DeviceSpan<float> errors;
  float factor;
  DeviceSpan<const float> slopes;
  DeviceSpan<const float> head;
  DeviceSpan<const float> more_errors;
  /// These get the derivatives by W m and U h, with `kGateWidth` columns.
  DeviceSpan<Float16> by_input;
  DeviceSpan<Float16> by_recurrent;
};
void reverse_gates(const GruReversal& step);

/// Replaces each logit by its `calibrated_logit`, with the offset offsets[a] + offsets[b].
void calibrate(DeviceSpan<const TermPair> pairs, float slope, DeviceSpan<const float> offsets,
               DeviceSpan<float> logits);

}  // namespace forelink::gpu
