#include "models/trp/cuda/encoder.h"

namespace forelink::gpu {
namespace {

/// The embeddings are compared with each other and with zero, where rounding would change the winner.
constexpr Precision kForwardPrecision = Precision::kFloat;

void set_means(const Neighbors& neighbors, EncodedWindow::Means& means) {
  const SparsityPattern& of = *neighbors.of;
  const auto share_of = [&](std::size_t term) { return 1 / static_cast<float>(of.row(term).size()); };
  std::vector<float> values;
  for (std::size_t term = 0; term < of.rows(); ++term) {
    if (!of.row(term).empty()) values.insert(values.end(), of.row(term).size(), share_of(term));
  }
  means.source = nullptr;
  means.of.assign(of, values);
  std::ranges::transform(neighbors.by->columns, values.begin(), share_of);
  means.by.assign(*neighbors.by, values);
  if (!neighbors.is_sample) means.source = &of;
}

Dense layer_inputs(const Parameters& weights, const EncodedWindow& window, std::size_t layer) {
  if (layer == 0) return {window.features, weights.matrix(Part::kOwn).rows};
  return {window.layers[0].out, kTrpWidth};
}

}  // namespace

std::size_t EncodedWindow::bytes_for(const SageInput& input, bool max_pool) {
  const auto [first, second] = input.neighbors;
  const std::size_t entries =
      first.of->columns.size() + (second.of == first.of ? 0 : second.of->columns.size());
  const std::size_t per_term = input.features->columns() + ((max_pool ? 6 : 2) * kTrpWidth);
  return ((4 * entries) + (input.features->rows() * per_term)) * sizeof(float);
}

void EncodedWindow::set_input(const SageInput& input) {
  if (source != input.features) features.assign(input.features->values());
  source = input.features;
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const Neighbors& neighbors = input.neighbors[k];
    auto& means = layers[k].means;
    if (k == 1 && neighbors.of == input.neighbors[0].of) {
      means = layers[0].means;
    } else if (!means || neighbors.is_sample || means->source != neighbors.of) {
      if (means.use_count() != 1) means = std::make_shared<Means>();
      set_means(neighbors, *means);
    }
  }
  inverse_lengths.resize(input.features->rows());
}

Halves Encoder::halves_for(const EncodedWindow& window) {
  const std::size_t size = window.inverse_lengths.size() * kTrpHalf;
  return {own_.resize(size), near_.resize(size)};
}

void Encoder::forward(const Parameters& weights, EncodedWindow& window) {
  const Halves halves = halves_for(window);
  const std::size_t size = 2 * own_.size();
  for (std::size_t k = 0; k < window.layers.size(); ++k) {
    EncodedWindow::Layer& layer = window.layers[k];
    const auto matrix = [&](Part part) { return weights.matrix(TrpWeights::of_layer(k, part)); };
    const Dense inputs = layer_inputs(weights, window, k);
    multiply(inputs, matrix(Part::kOwn), own_, kForwardPrecision);
    if (weights.max_pool()) {
      multiply(inputs, matrix(Part::kPool), messages_.resize(size), kForwardPrecision);
      pool_neighbors(layer.means->of, messages_, matrix(Part::kPoolBias).values, layer.pooled.resize(size),
                     layer.winners.resize(size));
      multiply({layer.pooled, kTrpWidth}, matrix(Part::kNear), near_, kForwardPrecision);
    } else {
      multiply(inputs, matrix(Part::kNear), messages_.resize(near_.size()), kForwardPrecision);
      multiply(layer.means->of, {messages_, kTrpHalf}, near_);
    }
    if (k == 0) {
      join_rectified(halves, layer.out.resize(size));
    } else {
      join_normalized(halves, window.inverse_lengths, layer.out.resize(size));
    }
  }
}

void Encoder::backward(const Parameters& weights, const EncodedWindow& window, DeviceSpan<float> errors,
                       Parameters& gradient) {
  const Halves halves = halves_for(window);
  const Dense own{own_, kTrpHalf};
  const Dense near{near_, kTrpHalf};
  for (const std::size_t k : {1U, 0U}) {
    const EncodedWindow::Layer& layer = window.layers[k];
    const auto part = [&](Part in_layer) { return TrpWeights::of_layer(k, in_layer); };
    if (k == 0) {
      split_rectified(layer.out, errors, halves);
    } else {
      split_normalized(layer.out, window.inverse_lengths, errors, products_.resize(own.rows), halves);
    }
    const Part sender = part(weights.max_pool() ? Part::kPool : Part::kNear);
    const std::size_t width = weights.matrix(sender).columns;
    const Dense sent{messages_.resize(own.rows * width), width};
    if (weights.max_pool()) {
      gradient.add_product(part(Part::kNear), {layer.pooled, kTrpWidth}, near);
      multiply(near, weights.matrix(part(Part::kNear)).transposed(), pooled_errors_.resize(errors.size()),
               Precision::kTf32);
      unpool_errors(layer.means->by, pooled_errors_, layer.winners, messages_);
      gradient.add_rows(part(Part::kPoolBias), sent);
    } else {
      multiply(layer.means->by, near, messages_);
    }
    const Dense inputs = layer_inputs(weights, window, k);
    gradient.add_product(part(Part::kOwn), inputs, own);
    gradient.add_product(sender, inputs, sent);
    if (k == 0) break;
    multiply(own, weights.matrix(part(Part::kOwn)).transposed(), errors, Precision::kTf32);
    multiply(sent, weights.matrix(sender).transposed(), errors, Precision::kTf32, true);
  }
}

}  // namespace forelink::gpu
