#include "models/trp/cuda/kernels.h"

#include "compute/cuda/convert.h"
#include "compute/cuda/reduce_rows.h"
#include "models/trp/cuda/gru_pass.h"

namespace forelink::gpu {
namespace {

constexpr std::size_t kOctetsPerRow = kTrpWidth / Octet::kCount;

FORELINK_DEVICE inline std::size_t place_of(std::size_t row, std::size_t lane) {
  return (row * kTrpWidth) + (lane * Octet::kCount);
}

/// Reads an octet of floats or of ints, or writes it, in wide accesses.
template <typename T>
FORELINK_DEVICE inline T* octet_at(DeviceSpan<T> values, std::size_t at) {
  return static_cast<T*>(__builtin_assume_aligned(&values[at + Octet::kCount - 1] - (Octet::kCount - 1), 16));
}

struct KeepLarger {
  FORELINK_DEVICE void operator()(const Largest& later, Largest& largest) const {
    for_octet([&](std::size_t k) {
      const bool wins = later.octet.values[k] > largest.octet.values[k];
      largest.senders[k] = wins ? later.senders[k] : largest.senders[k];
      largest.octet.values[k] = wins ? later.octet.values[k] : largest.octet.values[k];
    });
  }
};

}  // namespace

void rectify(DeviceSpan<Float16> values) {
  launch(values.size() / Octet::kCount, [=] FORELINK_DEVICE(std::size_t i) {
    Octet x = load_octet(values, i * Octet::kCount);
    for_octet([&](std::size_t k) { x.values[k] = x.values[k] <= 0 ? 0 : x.values[k]; });
    store_octet(x, values, i * Octet::kCount);
  });
}

void reverse_rectify(DeviceSpan<const Float16> results, DeviceSpan<Float16> errors) {
  launch(errors.size() / Octet::kCount, [=] FORELINK_DEVICE(std::size_t i) {
    const Octet result = load_octet(results, i * Octet::kCount);
    Octet error = load_octet(errors, i * Octet::kCount);
    for_octet([&](std::size_t k) { error.values[k] = result.values[k] <= 0 ? 0 : error.values[k]; });
    store_octet(error, errors, i * Octet::kCount);
  });
}

void normalize_embeddings(DeviceSpan<Float16> values, DeviceSpan<float> inverse_lengths) {
  launch_rows<kOctetsPerRow>(
      inverse_lengths.size(),
      [=] FORELINK_DEVICE(std::size_t row, std::size_t lane) {
        const Octet x = load_octet(values, place_of(row, lane));
        float sum = 0;
        for_octet([&](std::size_t k) { sum += x.values[k] * x.values[k]; });
        return sum;
      },
      [=] FORELINK_DEVICE(std::size_t row, std::size_t lane, float sum) {
        const float length = sqrtf(sum);
        const float inverse = length < 1e-12F ? 0 : 1 / length;
        Octet x = load_octet(values, place_of(row, lane));
        for_octet([&](std::size_t k) { x.values[k] *= inverse; });
        store_octet(x, values, place_of(row, lane));
        if (lane == 0) inverse_lengths[row] = inverse;
      });
}

void reverse_normalize(DeviceSpan<const Float16> results, DeviceSpan<const float> inverse_lengths,
                       DeviceSpan<Float16> errors) {
  launch_rows<kOctetsPerRow>(
      inverse_lengths.size(),
      [=] FORELINK_DEVICE(std::size_t row, std::size_t lane) {
        const Octet result = load_octet(results, place_of(row, lane));
        const Octet error = load_octet(errors, place_of(row, lane));
        float sum = 0;
        for_octet([&](std::size_t k) { sum += result.values[k] * error.values[k]; });
        return sum;
      },
      [=] FORELINK_DEVICE(std::size_t row, std::size_t lane, float product) {
        const Octet result = load_octet(results, place_of(row, lane));
        Octet error = load_octet(errors, place_of(row, lane));
        const float inverse = inverse_lengths[row];
        for_octet([&](std::size_t k) {
          error.values[k] = (error.values[k] - (product * result.values[k])) * inverse;
        });
        store_octet(error, errors, place_of(row, lane));
      });
}

void pool_neighbors(SparseSpan<float> neighbors, DeviceSpan<const Float16> messages,
                    DeviceSpan<const float> bias, DeviceSpan<Largest> work, DeviceSpan<Float16> pooled,
                    DeviceSpan<int> winners) {
  reduce_rows(
      neighbors, kOctetsPerRow, work,
      [=] FORELINK_DEVICE(int, int entry, std::size_t lane, Largest& largest) {
        const int other = neighbors.columns[entry];
        Largest sent{load_octet(messages, place_of(other, lane)), {}};
        for_octet([&](std::size_t k) {
          sent.octet.values[k] += bias[(lane * Octet::kCount) + k];
          sent.senders[k] = other;
        });
        KeepLarger{}(sent, largest);
      },
      KeepLarger{},
      [=] FORELINK_DEVICE(int term, std::size_t lane, const Largest& largest) {
        store_octet(largest.octet, pooled, place_of(term, lane));
        int* out = octet_at(winners, place_of(term, lane));
        for_octet([&](std::size_t k) { out[k] = largest.octet.values[k] > 0 ? largest.senders[k] : -1; });
      });
}

void unpool_errors(SparseSpan<float> receivers, DeviceSpan<const Float16> errors,
                   DeviceSpan<const int> winners, DeviceSpan<Octet> work, DeviceSpan<Float16> out) {
  reduce_rows(
      receivers, kOctetsPerRow, work,
      [=] FORELINK_DEVICE(int term, int entry, std::size_t lane, Octet& sum) {
        const std::size_t at = place_of(receivers.columns[entry], lane);
        const Octet error = load_octet(errors, at);
        const int* winner = octet_at(winners, at);
        for_octet([&](std::size_t k) { sum.values[k] += winner[k] == term ? error.values[k] : 0; });
      },
      AddOctet{},
      [=] FORELINK_DEVICE(int term, std::size_t lane, const Octet& sum) {
        store_octet(sum, out, place_of(term, lane));
      });
}

void list_pairs(Strip strip, std::size_t first, DeviceSpan<TermPair> pairs) {
  launch(pairs.size(), [=] FORELINK_DEVICE(std::size_t k) { pairs[k] = strip.pair_at(first + k); });
}

void spread_pair_errors(DeviceSpan<const Float16> embeddings, DeviceSpan<const TermPair> pairs,
                        SparseSpan<float> pairs_of_terms, DeviceSpan<const Float16> errors,
                        DeviceSpan<Octet> work, DeviceSpan<Float16> term_errors) {
  const std::size_t terms = pairs_of_terms.starts.size() - 1;
  // A term's lanes are the octets of one window after those of another.
  reduce_rows(
      pairs_of_terms, embeddings.size() / terms / Octet::kCount, work,
      [=] FORELINK_DEVICE(int term, int entry, std::size_t lane, Octet& sum) {
        const auto load = [&](DeviceSpan<const Float16> values, std::size_t rows, std::size_t row) {
          return load_octet(values, place_of((lane / kOctetsPerRow * rows) + row, lane % kOctetsPerRow));
        };
        const int index = pairs_of_terms.columns[entry];
        const TermPair pair = pairs[index];
        const Octet own = load(embeddings, terms, term);
        const Octet rival =
            load(embeddings, terms, pair.a == static_cast<std::uint32_t>(term) ? pair.b : pair.a);
        const Octet error = load(errors, pairs.size(), index);
        for_octet([&](std::size_t k) {
          if (own.values[k] >= rival.values[k])
            sum.values[k] += (own.values[k] > rival.values[k] ? 1 : 0.5F) * error.values[k];
        });
      },
      AddOctet{},
      [=] FORELINK_DEVICE(int term, std::size_t lane, const Octet& sum) {
        store_octet(sum, term_errors, place_of((lane / kOctetsPerRow * terms) + term, lane % kOctetsPerRow));
      });
}

void reverse_gates(const GruReversal& step) {
  launch(step.errors.size() / Octet::kCount, [=] FORELINK_DEVICE(std::size_t i) {
    const std::size_t row = i / kOctetsPerRow;
    const std::size_t column = i % kOctetsPerRow * Octet::kCount;
    const auto kept = [&](std::size_t which) {
      return load_octet(step.gates, (((row * kKeptGates) + which) * kTrpWidth) + column);
    };
    const Octet updates = kept(kUpdate);
    const Octet resets = kept(kReset);
    const Octet candidates = kept(kCandidate);
    const Octet recurrent = kept(kRecurrent);
    const Octet previous = step.previous.size() > 0 ? load_octet(step.previous, i * Octet::kCount) : Octet{};
    const float slope = step.factor * step.slopes[row];
    const float* head = octet_at(step.head, column);
    float* errors = octet_at(step.errors, i * Octet::kCount);
    Octet passed;
    for_octet([&](std::size_t k) { passed.values[k] = errors[k] + (slope * head[k]); });
    if (step.more_errors.size() > 0) {
      const float* more = octet_at(step.more_errors, i * Octet::kCount);
      for_octet([&](std::size_t k) { passed.values[k] += step.factor * more[k]; });
    }
    Octet by_update;
    Octet by_reset;
    Octet by_candidate;
    Octet by_recurrent;
    for_octet([&](std::size_t k) {
      const float update = updates.values[k];
      const float reset = resets.values[k];
      const float candidate = candidates.values[k];
      const float error = passed.values[k];
      by_candidate.values[k] = error * update * (1 - (candidate * candidate));
      by_recurrent.values[k] = by_candidate.values[k] * reset;
      by_update.values[k] = error * (candidate - previous.values[k]) * update * (1 - update);
      by_reset.values[k] = by_recurrent.values[k] * recurrent.values[k] * (1 - reset);
      errors[k] = error * (1 - update);
    });
    const auto store = [&](DeviceSpan<Float16> out, const Octet& last) {
      const std::size_t at = (row * kGateWidth) + column;
      store_octet(by_update, out, at + (kUpdate * kTrpWidth));
      store_octet(by_reset, out, at + (kReset * kTrpWidth));
      store_octet(last, out, at + (kCandidate * kTrpWidth));
    };
    store(step.by_input, by_candidate);
    if (step.by_recurrent.size() > 0) store(step.by_recurrent, by_recurrent);
  });
}

void calibrate(DeviceSpan<const TermPair> pairs, float slope, DeviceSpan<const float> offsets,
               DeviceSpan<float> logits) {
  launch(pairs.size(), [=] FORELINK_DEVICE(std::size_t k) {
    logits[k] = static_cast<float>((double{slope} * logits[k]) + (offsets[pairs[k].a] + offsets[pairs[k].b]));
  });
}

}  // namespace forelink::gpu
