#include "models/trp/cuda/encoder.h"

namespace forelink::gpu {
namespace {

Dense own_half(const Dense& both) {
  return both.some_columns(0, kTrpHalf);
}

Dense near_half(const Dense& both) {
  return both.some_columns(kTrpHalf, kTrpHalf);
}

}  // namespace

std::size_t Encoder::bytes_for(std::span<const SageInput> windows, bool max_pool) {
  std::size_t bytes = 0;
  for (const auto& [features, neighbors] : windows) {
    const auto [first, second] = neighbors;
    const std::size_t entries =
        first.of->columns.size() + (second.of == first.of ? 0 : second.of->columns.size());
    const std::size_t per_term =
        max_pool ? features->columns() + (12 * kTrpWidth) : (2 * features->columns()) + (5 * kTrpWidth);
    bytes += (4 * entries * sizeof(float)) + (features->rows() * per_term * sizeof(Float16));
  }
  return bytes;
}

Dense Encoder::input_of(std::size_t layer) const {
  return layer == 0 ? inputs_.features() : Dense(hidden_, kTrpWidth);
}

void Encoder::take_means(const SparseArray<float>& means, const Dense& values, const Dense& out) {
  multiply(means, values, out, partial_sums_.resize(means.work_for(values.columns)));
}

void Encoder::forward(const Context& context, const Parameters& weights, std::span<const SageInput> windows,
                      DeviceSpan<Float16> embeddings) {
  if (inputs_.assign(context, windows)) has_mean_features_ = false;
  run_layer(weights, 0, {hidden_.resize(embeddings.size()), kTrpWidth});
  rectify(hidden_);
  run_layer(weights, 1, {embeddings, kTrpWidth});
  normalize_embeddings(embeddings, inverse_lengths_.resize(embeddings.size() / kTrpWidth));
}

void Encoder::run_layer(const Parameters& weights, std::size_t layer, const Dense& out) {
  const auto part = [&](Part in_layer) { return TrpWeights::of_layer(layer, in_layer); };
  const Dense input = input_of(layer);
  const Dense near = weights.matrix(part(Part::kNear));
  const SparseArray<float>& means = inputs_.means(layer).of;
  multiply(input, weights.matrix(part(Part::kOwn)), own_half(out));
  if (weights.max_pool()) {
    Pool& pool = pools_[layer];
    const std::size_t size = out.values.size();
    multiply(input, weights.matrix(part(Part::kPool)), Dense(messages_.resize(size), kTrpWidth));
    pool_neighbors(means, messages_, weights.values(part(Part::kPoolBias)),
                   partial_pools_.resize(means.work_for(kTrpWidth)), pool.largest.resize(size),
                   pool.winners.resize(size));
    multiply({pool.largest, kTrpWidth}, near, near_half(out));
  } else if (layer == 0) {
    if (!has_mean_features_)
      take_means(means, input, {mean_features_.resize(input.values.size()), input.columns});
    has_mean_features_ = true;
    multiply({mean_features_, input.columns}, near, near_half(out));
  } else {
    const Dense messages{messages_.resize(input.rows * kTrpHalf), kTrpHalf};
    multiply(input, near, messages);
    take_means(means, messages, near_half(out));
  }
}

void Encoder::backward(const Parameters& weights, DeviceSpan<const Float16> embeddings,
                       DeviceSpan<Float16> errors, Gradient& gradient) {
  reverse_normalize(embeddings, inverse_lengths_, errors);
  hidden_errors_.resize(errors.size());
  reverse_layer(weights, 1, {errors, kTrpWidth}, gradient);
  reverse_rectify(hidden_, hidden_errors_);
  reverse_layer(weights, 0, {hidden_errors_, kTrpWidth}, gradient);
}

void Encoder::reverse_layer(const Parameters& weights, std::size_t layer, const Dense& errors,
                            Gradient& gradient) {
  const auto part = [&](Part in_layer) { return TrpWeights::of_layer(layer, in_layer); };
  const Dense input = input_of(layer);
  gradient.add_product(part(Part::kOwn), input, own_half(errors));
  if (layer == 0 && !weights.max_pool()) {
    gradient.add_product(Part::kNear, {mean_features_, input.columns}, near_half(errors));
    return;
  }
  const SparseArray<float>& receivers = inputs_.means(layer).by;
  const Part sender = part(weights.max_pool() ? Part::kPool : Part::kNear);
  const std::size_t width = weights.matrix(sender).columns;
  const Dense sent{messages_.resize(input.rows * width), width};
  if (weights.max_pool()) {
    gradient.add_product(part(Part::kNear), {pools_[layer].largest, kTrpWidth}, near_half(errors));
    multiply(near_half(errors), weights.matrix(part(Part::kNear)).transposed(),
             Dense(pool_errors_.resize(messages_.size()), kTrpWidth));
    unpool_errors(receivers, pool_errors_, pools_[layer].winners,
                  partial_sums_.resize(receivers.work_for(width)), messages_);
    gradient.add_rows(part(Part::kPoolBias), sent);
  } else {
    take_means(receivers, near_half(errors), sent);
  }
  gradient.add_product(sender, input, sent);
  if (layer == 0) return;
  const Dense by_hidden{hidden_errors_, kTrpWidth};
  multiply(own_half(errors), weights.matrix(part(Part::kOwn)).transposed(), by_hidden);
  multiply(sent, weights.matrix(sender).transposed(), by_hidden, true);
}

}  // namespace forelink::gpu
