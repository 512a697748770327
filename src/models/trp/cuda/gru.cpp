#include "models/trp/cuda/gru.h"

namespace forelink::gpu {

DeviceSpan<float> ScoringGru::run(const Parameters& weights, std::span<const EncodedWindow> windows,
                                  DeviceSpan<const TermPair> pairs) {
  if (states_.size() == 0) {
    // The products also read the rows beyond the pairs.
    maxima_.assign_zeros(rows_per_product() * kTrpWidth);
    gates_.resize(rows_per_product() * kGateWidth);
    recurrent_.resize(gates_.size());
    states_.assign_zeros(maxima_.size());
  }
  GruStep step{
      .gates = gates_, .recurrent = {}, .previous = {}, .states = states_.part(0, pairs.size() * kTrpWidth)};
  for (const EncodedWindow& window : windows) {
    take_pair_maxima(window.embeddings(), pairs, maxima_);
    multiply({maxima_, kTrpWidth}, weights.matrix(Part::kGruInput), gates_, Precision::kTf32);
    if (&window != windows.data()) {
      multiply({states_, kTrpWidth}, weights.matrix(Part::kGruState), recurrent_, Precision::kTf32);
      step.recurrent = recurrent_;
      step.previous = step.states;
    }
    gru_forward(step, weights.values(Part::kGruBias), false);
  }
  return step.states;
}

GruStep TrainingGru::step(std::size_t window) const {
  return {in_window(gates_, window, kGateWidth),
          window > 0 ? in_window(recurrent_, window - 1, kGateWidth) : DeviceSpan<float>(),
          window > 0 ? in_window(states_, window - 1, kTrpWidth) : DeviceSpan<float>(),
          in_window(states_, window, kTrpWidth)};
}

DeviceSpan<float> TrainingGru::forward(const Parameters& weights, std::span<const EncodedWindow> windows,
                                       DeviceSpan<const TermPair> pairs) {
  windows_ = windows.size();
  pairs_ = pairs.size();
  const std::size_t rows = windows_ * pairs_;
  if (rows > most_rows_) {
    require_room((rows - most_rows_) * 2 * (kTrpWidth + kGateWidth) * sizeof(float));
    most_rows_ = rows;
  }
  maxima_.resize(rows * kTrpWidth);
  recurrent_.resize((rows - pairs_) * kGateWidth);
  states_.resize(rows * kTrpWidth);
  for (std::size_t window = 0; window < windows_; ++window)
    take_pair_maxima(windows[window].embeddings(), pairs, in_window(maxima_, window, kTrpWidth));
  multiply({maxima_, kTrpWidth}, weights.matrix(Part::kGruInput), gates_.resize(rows * kGateWidth),
           Precision::kTf32);
  for (std::size_t window = 0; window < windows_; ++window) {
    if (window > 0) {
      multiply({step(window - 1).states, kTrpWidth}, weights.matrix(Part::kGruState), step(window).recurrent,
               Precision::kTf32);
    }
    gru_forward(step(window), weights.values(Part::kGruBias), true);
  }
  return states_;
}

DeviceSpan<float> TrainingGru::backward(const Parameters& weights, DeviceSpan<float> slopes,
                                        DeviceSpan<const float> state_errors, Parameters& gradient) {
  errors_.assign_zeros(pairs_ * kTrpWidth);
  for (std::size_t window = windows_; window-- > 0;) {
    gru_backward(
        step(window), in_window(slopes, window, 1), weights.values(Part::kHead),
        state_errors.size() > 0 ? state_errors.part(window * errors_.size(), errors_.size()) : state_errors,
        errors_);
    if (window == 0) break;
    multiply({step(window).recurrent, kGateWidth}, weights.matrix(Part::kGruState).transposed(), errors_,
             Precision::kTf32, true);
  }
  const Dense gates{gates_, kGateWidth};
  gradient.add_product(Part::kHead, {states_, kTrpWidth}, {slopes, 1});
  gradient.add_rows(Part::kHeadBias, {slopes, 1});
  gradient.add_product(Part::kGruInput, {maxima_, kTrpWidth}, gates);
  gradient.add_product(Part::kGruState, {states_.part(0, states_.size() - errors_.size()), kTrpWidth},
                       {recurrent_, kGateWidth});
  gradient.add_rows(Part::kGruBias, gates);
  multiply(gates, weights.matrix(Part::kGruInput).transposed(), maxima_, Precision::kTf32);
  return maxima_;
}

}  // namespace forelink::gpu
