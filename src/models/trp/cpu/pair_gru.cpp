#include "models/trp/cpu/pair_gru.h"

#include <algorithm>

#include "compute/dense.h"
#include "models/trp/cpu/kernels.h"

namespace forelink {
namespace {

using Part = TrpWeights::Part;

std::vector<float> copy_of(MatrixView part) {
  return {part.data, part.data + (part.rows * part.columns)};
}

const float* row_of(MatrixView embeddings, std::size_t term) {
  return embeddings.data + (term * embeddings.row_stride);
}

void prefetch_row(const float* row) {
  for (std::size_t c = 0; c < kTrpWidth; c += 16) __builtin_prefetch(row + c);
}

void take_maxima(MatrixView embeddings, std::span<const Pair> pairs, Matrix& maxima) {
  constexpr std::size_t kAhead = 3;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Pair later = pairs[std::min(i + kAhead, pairs.size() - 1)];
    prefetch_row(row_of(embeddings, later.a));
    prefetch_row(row_of(embeddings, later.b));
    const float* a = row_of(embeddings, pairs[i].a);
    std::transform(a, a + kTrpWidth, row_of(embeddings, pairs[i].b), &maxima(i, 0),
                   [](float x, float y) { return x > y ? x : y; });
  }
}

}  // namespace

GruWeights::GruWeights(const TrpWeights& weights)
    : input(weights.view(Part::kGruInput)),
      state(weights.view(Part::kGruState)),
      input_back(weights.view(Part::kGruInput).transposed()),
      state_back(weights.view(Part::kGruState).transposed()),
      bias(copy_of(weights.view(Part::kGruBias))),
      head(copy_of(weights.view(Part::kHead))),
      head_bias(*weights.view(Part::kHeadBias).data) {}

PairGru::PairGru(std::size_t windows, bool keeps_windows)
    : steps_(keeps_windows ? windows : 1), logits_(windows, kChunkPairs) {}

void PairGru::forward(const GruWeights& weights, std::span<const MatrixView> embeddings,
                      std::span<const Pair> pairs) {
  pairs_ = pairs.size();
  windows_ = embeddings.size();
  const Matrix* previous = nullptr;
  for (std::size_t window = 0; window < embeddings.size(); ++window) {
    Step& step = steps_[window % steps_.size()];
    take_maxima(embeddings[window], pairs, step.maxima);
    weights.input.multiply(step.maxima.view().slice(0, pairs_), &step.gates(0, 0), kGateWidth);
    if (previous != nullptr)
      weights.state.multiply(previous->view().slice(0, pairs_), &step.recurrent(0, 0), kGateWidth);
    gru_gates(pairs_, weights.bias.data(), &step.gates(0, 0),
              previous != nullptr ? &step.recurrent(0, 0) : nullptr,
              previous != nullptr ? previous->values().data() : nullptr, &step.states(0, 0));
    for (std::size_t i = 0; i < pairs_; ++i)
      logits_(window, i) = weights.head_bias + dot(step.states.row(i), weights.head);
    previous = &step.states;
  }
}

void PairGru::backward(const GruWeights& weights, const Slope& slope_of, TrpWeights& gradient,
                       std::span<Matrix> errors, std::size_t first) {
  const auto used = [&](const Matrix& matrix) { return matrix.view().slice(0, pairs_); };
  const auto add_gradient = [&](const Matrix& inputs, const Matrix& gate_errors, Part part) {
    scratch_.pack(used(gate_errors));
    scratch_.multiply(used(inputs).transposed(), gradient.values(part).data(), kGateWidth, true);
  };
  std::ranges::fill(state_errors_.values(), 0.0F);
  const auto head_gradient = gradient.values(Part::kHead);
  for (Matrix& skipped : errors.subspan(windows_))
    std::ranges::fill(skipped.values().subspan(first * kTrpWidth, pairs_ * kTrpWidth), 0.0F);
  for (std::size_t window = windows_; window-- > 0;) {
    Step& step = steps_[window];
    for (std::size_t i = 0; i < pairs_; ++i) {
      const auto row = state_errors_.row(i);
      const auto state = step.states.row(i);
      const float slope = slope_of(window, i, row);
      add_scaled(weights.head, slope, row);
      add_scaled(state, slope, head_gradient);
      gradient.values(Part::kHeadBias)[0] += slope;
    }
    const Matrix* previous = window > 0 ? &steps_[window - 1].states : nullptr;
    gru_gate_errors(pairs_, &step.gates(0, 0), previous != nullptr ? &step.recurrent(0, 0) : nullptr,
                    previous != nullptr ? previous->values().data() : nullptr, &state_errors_(0, 0));
    for (std::size_t i = 0; i < pairs_; ++i)
      add_scaled(step.gates.row(i), 1, gradient.values(Part::kGruBias));
    weights.input_back.multiply(used(step.gates), &errors[window](first, 0), kTrpWidth);
    add_gradient(step.maxima, step.gates, Part::kGruInput);
    if (previous == nullptr) continue;
    weights.state_back.multiply(used(step.recurrent), &state_errors_(0, 0), kTrpWidth, true);
    add_gradient(*previous, step.recurrent, Part::kGruState);
  }
}

void spread_errors(MatrixView embeddings, std::span<const Pair> pairs, const Matrix& errors,
                   std::size_t begin, std::size_t end, Matrix& term_errors) {
  std::ranges::fill(term_errors.values().subspan(begin * kTrpWidth, (end - begin) * kTrpWidth), 0.0F);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    for (const auto [term, other] : {pairs[i], Pair{pairs[i].b, pairs[i].a}}) {
      if (term < begin || term >= end) continue;
      add_where_larger(row_of(embeddings, term), row_of(embeddings, other), errors.row(i).data(),
                       &term_errors(term, 0));
    }
  }
}

}  // namespace forelink
