#include "models/trp/cuda/kernels.h"

#include "compute/cuda/launch.h"

namespace forelink::gpu {
namespace {

constexpr std::size_t kResetGate = kTrpWidth;
constexpr std::size_t kCandidateGate = 2 * kTrpWidth;

/// Returns element `i` of [own, near].
FORELINK_DEVICE inline float& joined(const Halves& halves, std::size_t i) {
  const std::size_t at = (i / kTrpWidth * kTrpHalf) + (i % kTrpHalf);
  return i % kTrpWidth < kTrpHalf ? halves.own[at] : halves.near[at];
}

/// Returns the place of the update gate that belongs to element `i` of the states.
FORELINK_DEVICE inline std::size_t gate_of(std::size_t i) {
  return (i / kTrpWidth * kGateWidth) + (i % kTrpWidth);
}

FORELINK_DEVICE inline float value_or_zero(const DeviceSpan<const float>& values, std::size_t at) {
  return values.size() > 0 ? values[at] : 0;
}

FORELINK_DEVICE inline float logistic(float x) {
  return 1 / (1 + expf(-x));
}

}  // namespace

void fill_ones(DeviceSpan<float> values) {
  launch(values.size(), [=] FORELINK_DEVICE(std::size_t i) { values[i] = 1; });
}

void join_rectified(Halves halves, DeviceSpan<float> out) {
  launch(out.size(), [=] FORELINK_DEVICE(std::size_t i) {
    const float value = joined(halves, i);
    out[i] = value <= 0 ? 0 : value;
  });
}

void split_rectified(DeviceSpan<const float> out, DeviceSpan<const float> errors, Halves halves) {
  launch(out.size(), [=] FORELINK_DEVICE(std::size_t i) { joined(halves, i) = out[i] <= 0 ? 0 : errors[i]; });
}

void join_normalized(Halves halves, DeviceSpan<float> inverse_lengths, DeviceSpan<float> out) {
  launch(inverse_lengths.size(), [=] FORELINK_DEVICE(std::size_t row) {
    float sum = 0;
    for (std::size_t i = row * kTrpHalf; i < (row + 1) * kTrpHalf; ++i)
      sum += (halves.own[i] * halves.own[i]) + (halves.near[i] * halves.near[i]);
    const float length = sqrtf(sum);
    inverse_lengths[row] = length < 1e-12F ? 0 : 1 / length;
  });
  launch(out.size(),
         [=] FORELINK_DEVICE(std::size_t i) { out[i] = joined(halves, i) * inverse_lengths[i / kTrpWidth]; });
}

void split_normalized(DeviceSpan<const float> out, DeviceSpan<const float> inverse_lengths,
                      DeviceSpan<const float> errors, DeviceSpan<float> products, Halves halves) {
  launch(products.size(), [=] FORELINK_DEVICE(std::size_t row) {
    float sum = 0;
    for (std::size_t i = row * kTrpWidth; i < (row + 1) * kTrpWidth; ++i) sum += out[i] * errors[i];
    products[row] = sum;
  });
  launch(out.size(), [=] FORELINK_DEVICE(std::size_t i) {
    joined(halves, i) = (errors[i] - (products[i / kTrpWidth] * out[i])) * inverse_lengths[i / kTrpWidth];
  });
}

void pool_neighbors(SparseSpan<float> neighbors, DeviceSpan<const float> messages,
                    DeviceSpan<const float> bias, DeviceSpan<float> pooled, DeviceSpan<int> winners) {
  launch(pooled.size(), [=] FORELINK_DEVICE(std::size_t i) {
    const std::size_t term = i / kTrpWidth;
    const std::size_t column = i % kTrpWidth;
    float largest = 0;
    int winner = -1;
    for (int entry = neighbors.starts[term]; entry < neighbors.starts[term + 1]; ++entry) {
      const int other = neighbors.columns[entry];
      const float value = messages[(other * kTrpWidth) + column] + bias[column];
      if (value > largest) {
        largest = value;
        winner = other;
      }
    }
    pooled[i] = largest;
    winners[i] = winner;
  });
}

void unpool_errors(SparseSpan<float> receivers, DeviceSpan<const float> errors, DeviceSpan<const int> winners,
                   DeviceSpan<float> out) {
  launch(out.size(), [=] FORELINK_DEVICE(std::size_t i) {
    const std::size_t term = i / kTrpWidth;
    float sum = 0;
    for (int entry = receivers.starts[term]; entry < receivers.starts[term + 1]; ++entry) {
      const std::size_t at = (receivers.columns[entry] * kTrpWidth) + (i % kTrpWidth);
      if (winners[at] == static_cast<int>(term)) sum += errors[at];
    }
    out[i] = sum;
  });
}

void list_pairs(Strip strip, std::size_t first, DeviceSpan<TermPair> pairs) {
  launch(pairs.size(), [=] FORELINK_DEVICE(std::size_t k) { pairs[k] = strip.pair_at(first + k); });
}

void take_pair_maxima(DeviceSpan<const float> embeddings, DeviceSpan<const TermPair> pairs,
                      DeviceSpan<float> maxima) {
  launch(pairs.size() * kTrpWidth, [=] FORELINK_DEVICE(std::size_t i) {
    const TermPair pair = pairs[i / kTrpWidth];
    const float x = embeddings[(pair.a * kTrpWidth) + (i % kTrpWidth)];
    const float y = embeddings[(pair.b * kTrpWidth) + (i % kTrpWidth)];
    maxima[i] = x > y ? x : y;
  });
}

void spread_pair_errors(DeviceSpan<const float> embeddings, DeviceSpan<const TermPair> pairs,
                        SparseSpan<float> pairs_of_terms, DeviceSpan<const float> errors,
                        DeviceSpan<float> term_errors) {
  launch(term_errors.size(), [=] FORELINK_DEVICE(std::size_t i) {
    const std::size_t term = i / kTrpWidth;
    const std::size_t column = i % kTrpWidth;
    const float own = embeddings[i];
    float sum = 0;
    for (int entry = pairs_of_terms.starts[term]; entry < pairs_of_terms.starts[term + 1]; ++entry) {
      const std::size_t k = pairs_of_terms.columns[entry];
      const std::size_t other = pairs[k].a == term ? pairs[k].b : pairs[k].a;
      const float rival = embeddings[(other * kTrpWidth) + column];
      if (own >= rival) sum += (own > rival ? 1 : 0.5F) * errors[(k * kTrpWidth) + column];
    }
    term_errors[i] = sum;
  });
}

void gru_forward(GruStep step, DeviceSpan<const float> bias, bool keeps_gates) {
  const DeviceSpan<const float> recurrent = step.recurrent;
  launch(step.states.size(), [=] FORELINK_DEVICE(std::size_t i) {
    const std::size_t at = gate_of(i);
    const std::size_t column = i % kTrpWidth;
    const float update = logistic(step.gates[at] + bias[column] + value_or_zero(recurrent, at));
    const float reset = logistic(step.gates[at + kResetGate] + bias[column + kResetGate] +
                                 value_or_zero(recurrent, at + kResetGate));
    const float sum = step.gates[at + kCandidateGate] + bias[column + kCandidateGate] +
                      (reset * value_or_zero(recurrent, at + kCandidateGate));
    const float candidate = (2 * logistic(2 * sum)) - 1;
    const float old = value_or_zero(step.previous, i);
    step.states[i] = old + (update * (candidate - old));
    if (!keeps_gates) return;
    step.gates[at] = update;
    step.gates[at + kResetGate] = reset;
    step.gates[at + kCandidateGate] = candidate;
  });
}

void gru_backward(GruStep step, DeviceSpan<const float> slopes, DeviceSpan<const float> head,
                  DeviceSpan<const float> more_errors, DeviceSpan<float> errors) {
  const DeviceSpan<const float> recurrent = step.recurrent;
  launch(errors.size(), [=] FORELINK_DEVICE(std::size_t i) {
    const std::size_t at = gate_of(i);
    const float update = step.gates[at];
    const float reset = step.gates[at + kResetGate];
    const float candidate = step.gates[at + kCandidateGate];
    const float error =
        errors[i] + (slopes[i / kTrpWidth] * head[i % kTrpWidth]) + value_or_zero(more_errors, i);
    const float by_candidate = error * update * (1 - (candidate * candidate));
    const float by_update = error * (candidate - value_or_zero(step.previous, i)) * update * (1 - update);
    const float by_reset = by_candidate * value_or_zero(recurrent, at + kCandidateGate) * reset * (1 - reset);
    step.gates[at] = by_update;
    step.gates[at + kResetGate] = by_reset;
    step.gates[at + kCandidateGate] = by_candidate;
    errors[i] = error * (1 - update);
    if (recurrent.size() == 0) return;
    step.recurrent[at] = by_update;
    step.recurrent[at + kResetGate] = by_reset;
    step.recurrent[at + kCandidateGate] = by_candidate * reset;
  });
}

void classify(DeviceSpan<const float> states, DeviceSpan<const float> head, DeviceSpan<const float> bias,
              DeviceSpan<float> logits) {
  launch(logits.size(), [=] FORELINK_DEVICE(std::size_t row) {
    float sum = bias[0];
    for (std::size_t column = 0; column < kTrpWidth; ++column)
      sum += states[(row * kTrpWidth) + column] * head[column];
    logits[row] = sum;
  });
}

void calibrate(DeviceSpan<const TermPair> pairs, float slope, DeviceSpan<const float> offsets,
               DeviceSpan<float> logits) {
  launch(pairs.size(), [=] FORELINK_DEVICE(std::size_t k) {
    logits[k] = static_cast<float>((double{slope} * logits[k]) + (offsets[pairs[k].a] + offsets[pairs[k].b]));
  });
}

}  // namespace forelink::gpu
