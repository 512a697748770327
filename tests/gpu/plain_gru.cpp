#include "plain_gru.h"

#include "compute/cuda/array.h"
#include "compute/cuda/convert.h"
#include "compute/dense.h"

namespace forelink::test {
namespace {

using gpu::Float16;

template <typename T>
std::vector<T> copy_of(gpu::DeviceSpan<const T> values) {
  std::vector<T> copy(values.size());
  download(values, copy);
  return copy;
}

Matrix gate_weights(gpu::DeviceSpan<const Float16> values) {
  Matrix weights(kTrpWidth, kGateWidth);
  std::ranges::transform(copy_of(values), weights.values().begin(), gpu::widened);
  return weights;
}

/// Writes the values as this one of several equal parts of `out`, unless that is empty.
void put_part(const Matrix& values, std::size_t part, gpu::DeviceSpan<Float16> out) {
  if (out.size() == 0) return;
  std::vector<Float16> rounded(values.values().size());
  std::ranges::transform(values.values(), rounded.begin(), [](float x) { return gpu::narrowed(x); });
  gpu::copy_to_device(out.part(part * rounded.size(), rounded.size()).address(), rounded.data(),
                      rounded.size() * sizeof(Float16));
}

float logistic_of(float x) {
  return 1 / (1 + std::exp(-x));
}

}  // namespace

void run_gru_plainly(const gpu::GruPass& pass) {
  const auto pairs = copy_of(pass.pairs);
  if (pairs.empty()) return;
  const auto embeddings = copy_of(pass.embeddings);
  const auto bias = copy_of(pass.bias);
  const auto head = copy_of(pass.head);
  const float head_bias = copy_of(pass.head_bias)[0];
  const Matrix input_weights = gate_weights(pass.input_weights);
  const Matrix state_weights = gate_weights(pass.state_weights);
  const bool trains = pass.trains();

  Matrix maxima(pairs.size(), kTrpWidth);
  Matrix states = maxima;
  Matrix rounded_states = maxima;
  Matrix from_input(pairs.size(), kGateWidth);
  Matrix from_state = from_input;
  Matrix gates(pairs.size(), gpu::kKeptGates * kTrpWidth);
  std::vector<float> logits(pairs.size());
  for (std::size_t window = 0; window < pass.windows; ++window) {
    const auto embedding = [&](std::size_t term, std::size_t column) {
      return widened(embeddings.at((((window * pass.terms) + term) * kTrpWidth) + column));
    };
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      for (std::size_t j = 0; j < kTrpWidth; ++j)
        maxima(k, j) = std::max(embedding(pairs[k].a, j), embedding(pairs[k].b, j));
    }
    multiply(maxima.view(), input_weights.view(), from_input.values());
    if (window > 0) multiply(rounded_states.view(), state_weights.view(), from_state.values());
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      for (std::size_t j = 0; j < kTrpWidth; ++j) {
        const auto at = [&](gpu::Gate gate) { return (gate * kTrpWidth) + j; };
        const auto input = [&](gpu::Gate gate) { return from_input(k, at(gate)) + bias[at(gate)]; };
        const float update = logistic_of(input(gpu::kUpdate) + from_state(k, at(gpu::kUpdate)));
        const float reset = logistic_of(input(gpu::kReset) + from_state(k, at(gpu::kReset)));
        const float recurrent = from_state(k, at(gpu::kCandidate));
        const float candidate = (2 * logistic_of(2 * (input(gpu::kCandidate) + (reset * recurrent)))) - 1;
        states(k, j) += update * (candidate - states(k, j));
        rounded_states(k, j) = widened(gpu::narrowed(states(k, j)));
        gates(k, at(gpu::kUpdate)) = update;
        gates(k, at(gpu::kReset)) = reset;
        gates(k, at(gpu::kCandidate)) = candidate;
        gates(k, at(gpu::kRecurrent)) = recurrent;
      }
      logits[k] = head_bias + dot(states.row(k), head);
    }
    if (!trains && window + 1 < pass.windows) continue;
    const std::size_t part = trains ? window : 0;
    gpu::copy_to_device(pass.logits.part(part * logits.size(), logits.size()).address(), logits.data(),
                        logits.size() * sizeof(float));
    put_part(states, part, pass.states);
    put_part(maxima, part, pass.maxima);
    put_part(gates, part, pass.gates);
  }
}

}  // namespace forelink::test
