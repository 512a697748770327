#pragma once

#include "models/cuda/strip.h"
#include "models/trp/widths.h"

namespace forelink::gpu {

// These are TRP's element-wise steps between its matrix products, as in `cpu/kernels.h`. Each array holds
// whole rows. Every sum is made by one thread, without atomics, so a run can be repeated to the bit.

/// A GraphSAGE layer's two halves, or the derivatives by them, with `kTrpHalf` columns each.
struct Halves {
  DeviceSpan<float> own;
  DeviceSpan<float> near;
};

void fill_ones(DeviceSpan<float> values);

/// out = ReLU([own, near]).
void join_rectified(Halves halves, DeviceSpan<float> out);
/// Reverses it, given the derivatives by `out`.
void split_rectified(DeviceSpan<const float> out, DeviceSpan<const float> errors, Halves halves);
/// out = [own, near], in rows of length 1.
void join_normalized(Halves halves, DeviceSpan<float> inverse_lengths, DeviceSpan<float> out);
/// Reverses it. `products` is work space with a value for each row.
void split_normalized(DeviceSpan<const float> out, DeviceSpan<const float> inverse_lengths,
                      DeviceSpan<const float> errors, DeviceSpan<float> products, Halves halves);

/// The largest ReLU(message + bias) among each term's neighbors. `winners` gets the first that has it, or -1.
void pool_neighbors(SparseSpan<float> neighbors, DeviceSpan<const float> messages,
                    DeviceSpan<const float> bias, DeviceSpan<float> pooled, DeviceSpan<int> winners);
/// Reverses it: each term sums the errors of the receivers, in the columns where it won.
void unpool_errors(SparseSpan<float> receivers, DeviceSpan<const float> errors, DeviceSpan<const int> winners,
                   DeviceSpan<float> out);

/// Lists the pairs of a strip from the place `first` on.
void list_pairs(Strip strip, std::size_t first, DeviceSpan<TermPair> pairs);
/// Each pair's row is the element-wise maximum of its two embeddings.
void take_pair_maxima(DeviceSpan<const float> embeddings, DeviceSpan<const TermPair> pairs,
                      DeviceSpan<float> maxima);
/// Reverses it. A row of `pairs_of_terms` lists the pairs that a term is in. A tie is shared equally.
void spread_pair_errors(DeviceSpan<const float> embeddings, DeviceSpan<const TermPair> pairs,
                        SparseSpan<float> pairs_of_terms, DeviceSpan<const float> errors,
                        DeviceSpan<float> term_errors);

/// One window of the GRU. `recurrent` and `previous` are empty in the first.
struct GruStep {
  /// These hold W m and U h, with `kGateWidth` columns.
  DeviceSpan<float> gates;
  DeviceSpan<float> recurrent;
  DeviceSpan<const float> previous;
  DeviceSpan<float> states;
};

/// Equation 5. `previous` may be `states`. With `keeps_gates`, the gates and the candidate replace W m.
void gru_forward(GruStep step, DeviceSpan<const float> bias, bool keeps_gates);
/// Overwrites `gates` and `recurrent` with the derivatives by W m and U h. Those by the states are `errors`,
/// plus `slopes` times `head`, plus `more_errors` unless it is empty. `errors` is left with the part that
/// passes straight to the previous states.
void gru_backward(GruStep step, DeviceSpan<const float> slopes, DeviceSpan<const float> head,
                  DeviceSpan<const float> more_errors, DeviceSpan<float> errors);

void classify(DeviceSpan<const float> states, DeviceSpan<const float> head, DeviceSpan<const float> bias,
              DeviceSpan<float> logits);
/// Replaces each logit by its `calibrated_logit`, with the offset offsets[a] + offsets[b].
void calibrate(DeviceSpan<const TermPair> pairs, float slope, DeviceSpan<const float> offsets,
               DeviceSpan<float> logits);

}  // namespace forelink::gpu
