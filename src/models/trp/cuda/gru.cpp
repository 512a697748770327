#include "models/trp/cuda/gru.h"

#include "compute/cuda/elements.h"
#include "models/trp/cuda/kernels.h"

namespace forelink::gpu {

DeviceSpan<const Float16> TrainingGru::forward(GruPass pass) {
  windows_ = pass.windows;
  const std::size_t rows = pass.logits.size();
  if (rows > most_rows_) {
    require_room((rows - most_rows_) * (((3 + kKeptGates) * kTrpWidth) + (2 * kGateWidth)) * sizeof(Float16));
    most_rows_ = rows;
  }
  pass.states = states_.resize(rows * kTrpWidth);
  pass.maxima = maxima_.resize(rows * kTrpWidth);
  pass.gates = gates_.resize(rows * kKeptGates * kTrpWidth);
  run_gru(pass);
  return states_;
}

DeviceSpan<const Float16> TrainingGru::backward(const Parameters& weights, DeviceSpan<float> slopes,
                                                DeviceSpan<float> state_errors, float factor,
                                                Gradient& gradient) {
  const std::size_t rows = slopes.size();
  const std::size_t pairs = rows / windows_;
  const auto in_window = [&](const auto& all, std::size_t window, std::size_t width) {
    return all.part(window * pairs * width, pairs * width);
  };
  errors_.assign_zeros(pairs * kTrpWidth);
  by_input_.resize(rows * kGateWidth);
  by_recurrent_.resize((rows - pairs) * kGateWidth);
  for (std::size_t window = windows_; window-- > 0;) {
    const auto before = [&](DeviceSpan<Float16> all, std::size_t width) {
      return window > 0 ? in_window(all, window - 1, width) : DeviceSpan<Float16>();
    };
    reverse_gates({.gates = in_window(gates_, window, kKeptGates * kTrpWidth),
                   .previous = before(states_, kTrpWidth),
                   .errors = errors_,
                   .factor = factor,
                   .slopes = in_window(slopes, window, 1),
                   .head = weights.values(Part::kHead),
                   .more_errors = in_window(state_errors, window, state_errors.size() > 0 ? kTrpWidth : 0),
                   .by_input = in_window(by_input_, window, kGateWidth),
                   .by_recurrent = before(by_recurrent_, kGateWidth)});
    if (window == 0) break;
    multiply({before(by_recurrent_, kGateWidth), kGateWidth}, weights.matrix(Part::kGruState).transposed(),
             DenseOf<float>(errors_, kTrpWidth), true);
  }
  const Dense by_input{by_input_, kGateWidth};
  const Dense by_logits{slopes_.resize(rows), 1};
  narrow({slopes, 1}, by_logits, factor);
  gradient.add_product(Part::kHead, {states_, kTrpWidth}, by_logits);
  gradient.add_rows(Part::kHeadBias, by_logits);
  gradient.add_product(Part::kGruInput, {maxima_, kTrpWidth}, by_input);
  gradient.add_product(Part::kGruState, {states_.part(0, (rows - pairs) * kTrpWidth), kTrpWidth},
                       {by_recurrent_, kGateWidth});
  gradient.add_rows(Part::kGruBias, by_input);
  multiply(by_input, weights.matrix(Part::kGruInput).transposed(),
           Dense(by_maxima_.resize(maxima_.size()), kTrpWidth));
  return by_maxima_;
}

}  // namespace forelink::gpu
