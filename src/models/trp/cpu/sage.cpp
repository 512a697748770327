#include "models/trp/cpu/sage.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "compute/dense.h"
#include "models/trp/cpu/kernels.h"

namespace forelink {
namespace {

constexpr std::size_t kChunkRows = 96;

using Part = TrpWeights::Part;

void reshape(Matrix& matrix, std::size_t rows, std::size_t columns) {
  if (matrix.rows() != rows || matrix.columns() != columns) matrix = Matrix(rows, columns);
}

MatrixView half_of(const Matrix& matrix, std::size_t half, std::size_t begin, std::size_t end) {
  return {matrix.row(begin).data() + (half * kTrpHalf), end - begin, kTrpHalf, kTrpWidth, 1};
}

float mean_scale(const SparsityPattern& neighbors, std::size_t term) {
  return 1 / static_cast<float>(std::max<std::size_t>(neighbors.row(term).size(), 1));
}

struct Scratch {
  /// Adds `rows` times `errors` to a weight matrix's gradient. `rows` holds its inputs, transposed.
  void add_gradient(MatrixView errors, std::span<float> gradient) {
    columns.pack(errors);
    columns.multiply(rows, gradient.data(), errors.columns, true);
  }

  PackedRows rows;
  PackedMatrix columns;
};

const Matrix& inputs_of(std::size_t layer, const SageInput& input, const SageState& state) {
  return layer == 0 ? *input.features : state.layers[0].out;
}

}  // namespace

void Sage::set_weights(const TrpWeights& weights) {
  max_pool_ = weights.max_pool();
  for (std::size_t k = 0; k < layers_.size(); ++k) {
    const auto view = [&](Part part) { return weights.view(TrpWeights::of_layer(k, part)); };
    const MatrixView sent = view(max_pool_ ? Part::kPool : Part::kNear);
    Layer& layer = layers_[k];
    layer.own.pack(view(Part::kOwn));
    layer.sent.pack(sent);
    if (k > 0) {
      layer.own_back.pack(view(Part::kOwn).transposed());
      layer.sent_back.pack(sent.transposed());
    }
    if (max_pool_) {
      layer.near.pack(view(Part::kNear));
      layer.near_back.pack(view(Part::kNear).transposed());
      layer.pool_bias.assign(view(Part::kPoolBias).data, view(Part::kPoolBias).data + kTrpWidth);
    }
  }
}

void Sage::forward(const Context& context, const SageInput& input, SageState& state) {
  reshape(messages_, input.features->rows(), max_pool_ ? kTrpWidth : kTrpHalf);
  state.inverse_lengths.resize(input.features->rows());
  layer_forward(context, 0, input, state);
  layer_forward(context, 1, input, state);
}

void Sage::layer_forward(const Context& context, std::size_t layer, const SageInput& input,
                         SageState& state) {
  const Matrix& inputs = inputs_of(layer, input, state);
  const SparsityPattern& neighbors = *input.neighbors[layer].of;
  const Layer& weights = layers_[layer];
  SageState::Layer& saved = state.layers[layer];
  reshape(saved.out, inputs.rows(), kTrpWidth);
  reshape(saved.pooled, max_pool_ ? inputs.rows() : 0, kTrpWidth);
  saved.winners.resize(saved.pooled.values().size());

  std::vector<PackedRows> packed(worker_count(context));
  parallel_blocks(
      context, inputs.rows(), kChunkRows, [&](std::size_t begin, std::size_t end, std::size_t worker) {
        packed[worker].pack(inputs.view().slice(begin, end));
        for (auto term = begin; max_pool_ && term < end; ++term)
          std::ranges::copy(weights.pool_bias, messages_.row(term).begin());
        weights.own.multiply(packed[worker], &saved.out(begin, 0), kTrpWidth);
        weights.sent.multiply(packed[worker], &messages_(begin, 0), messages_.columns(), max_pool_);
      });
  parallel_blocks(context, inputs.rows(), kChunkRows, [&](std::size_t begin, std::size_t end, std::size_t) {
    const float* messages = messages_.values().data();
    for (auto term = begin; term < end; ++term) {
      if (max_pool_) {
        max_of_rows(neighbors.row(term), messages, &saved.pooled(term, 0), &saved.winners[term * kTrpWidth]);
      } else {
        sum_rows(neighbors.row(term), messages, kTrpHalf, mean_scale(neighbors, term),
                 &saved.out(term, kTrpHalf));
      }
    }
    if (max_pool_)
      weights.near.multiply(saved.pooled.view().slice(begin, end), &saved.out(begin, kTrpHalf), kTrpWidth);
    for (auto term = begin; term < end; ++term) {
      const auto row = saved.out.row(term);
      if (layer == 0) {
        keep_where_positive(row.data(), row.data());
        continue;
      }
      const float length = std::sqrt(dot(row, row));
      const float scale = state.inverse_lengths[term] = length < 1e-12F ? 0 : 1 / length;
      for (float& value : row) value *= scale;
    }
  });
}

void Sage::backward(const Context& context, const SageInput& input, const SageState& state, Matrix& errors,
                    std::span<TrpWeights> sums) {
  reshape(messages_, errors.rows(), max_pool_ ? kTrpWidth : kTrpHalf);
  reshape(hidden_errors_, errors.rows(), kTrpWidth);
  start_backward(context, 1, input, state, errors, sums);
  finish_backward(context, 1, input, state, errors, sums);
  start_backward(context, 0, input, state, hidden_errors_, sums);
  finish_backward(context, 0, input, state, hidden_errors_, sums);
}

void Sage::start_backward(const Context& context, std::size_t layer, const SageInput& input,
                          const SageState& state, Matrix& errors, std::span<TrpWeights> sums) {
  const SageState::Layer& saved = state.layers[layer];
  std::vector<Scratch> scratch(worker_count(context));
  parallel_shares(context, errors.rows(), kChunkRows, sums.size(),
                  [&](std::size_t begin, std::size_t end, std::size_t share, std::size_t worker) {
                    for (auto term = begin; term < end; ++term) {
                      const auto out = saved.out.row(term);
                      const auto row = errors.row(term);
                      if (layer == 0) {
                        keep_where_positive(out.data(), row.data());
                      } else {
                        add_scaled(out, -dot(row, out), row);
                        const float scale = state.inverse_lengths[term];
                        for (float& error : row) error *= scale;
                      }
                      if (max_pool_) continue;
                      const float scale = mean_scale(*input.neighbors[layer].of, term);
                      std::ranges::transform(row.last(kTrpHalf), messages_.row(term).begin(),
                                             [=](float error) { return error * scale; });
                    }
                    if (!max_pool_) return;
                    const MatrixView near = half_of(errors, 1, begin, end);
                    scratch[worker].rows.pack(saved.pooled.view().slice(begin, end).transposed());
                    scratch[worker].add_gradient(
                        near, sums[share].values(TrpWeights::of_layer(layer, Part::kNear)));
                    layers_[layer].near_back.multiply(near, &messages_(begin, 0), kTrpWidth);
                  });
}

void Sage::finish_backward(const Context& context, std::size_t layer, const SageInput& input,
                           const SageState& state, const Matrix& errors, std::span<TrpWeights> sums) {
  const SparsityPattern& receivers = *input.neighbors[layer].by;
  std::vector<Scratch> scratch(worker_count(context));
  std::vector<Matrix> sent_errors(worker_count(context), Matrix(kChunkRows, messages_.columns()));
  parallel_shares(context, errors.rows(), kChunkRows, sums.size(),
                  [&](std::size_t begin, std::size_t end, std::size_t share, std::size_t worker) {
                    const float* messages = messages_.values().data();
                    for (auto term = static_cast<std::uint32_t>(begin); term < end; ++term) {
                      float* out = &sent_errors[worker](term - begin, 0);
                      if (max_pool_) {
                        sum_where_won(receivers.row(term), messages, state.layers[layer].winners.data(), term,
                                      out);
                      } else {
                        sum_rows(receivers.row(term), messages, kTrpHalf, 1, out);
                      }
                    }
                    const auto gradient = [&](Part part) {
                      return sums[share].values(TrpWeights::of_layer(layer, part));
                    };
                    const MatrixView inputs = inputs_of(layer, input, state).view().slice(begin, end);
                    const MatrixView own = half_of(errors, 0, begin, end);
                    const MatrixView sent = sent_errors[worker].view().slice(0, end - begin);
                    scratch[worker].rows.pack(inputs.transposed());
                    scratch[worker].add_gradient(own, gradient(Part::kOwn));
                    scratch[worker].add_gradient(sent, gradient(max_pool_ ? Part::kPool : Part::kNear));
                    for (std::size_t i = 0; max_pool_ && i < sent.rows; ++i)
                      add_scaled(sent_errors[worker].row(i), 1, gradient(Part::kPoolBias));
                    if (layer == 0) return;
                    layers_[layer].own_back.multiply(own, &hidden_errors_(begin, 0), kTrpWidth);
                    layers_[layer].sent_back.multiply(sent, &hidden_errors_(begin, 0), kTrpWidth, true);
                  });
}

}  // namespace forelink
