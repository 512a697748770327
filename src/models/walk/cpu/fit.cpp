#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/random.h"
#include "compute/adam.h"
#include "models/walk/cpu/engine.h"

namespace forelink {
namespace {

constexpr std::size_t kEpochs = 3;
constexpr double kPeakRate = 5e-3;
constexpr double kWeightDecay = 0.05;
constexpr std::size_t kLargestBatch = 1024;
/// A small corpus gets smaller batches, so that it still takes this many steps in an epoch.
constexpr std::size_t kFewestSteps = 100;
constexpr std::size_t kSmallestBatch = 16;
/// A batch is divided in chunks of this size whatever the thread count, and their gradients added in order.
constexpr std::size_t kChunkRows = 256;

using Rows = std::vector<const float*>;

struct Standardizer {
  std::vector<float> means;
  std::vector<float> scales;
};

Standardizer standardizer_of(const Rows& shuffled, std::size_t features) {
  const auto sample = std::span(shuffled).first(std::min<std::size_t>(shuffled.size(), 100'000));
  std::vector<double> sums(features);
  std::vector<double> squares(features);
  for (const float* row : sample) {
    for (std::size_t f = 0; f < features; ++f) {
      sums[f] += row[f];
      squares[f] += static_cast<double>(row[f]) * row[f];
    }
  }
  Standardizer standardizer;
  for (std::size_t f = 0; f < features; ++f) {
    const double mean = sums[f] / static_cast<double>(sample.size());
    const double variance = (squares[f] / static_cast<double>(sample.size())) - (mean * mean);
    standardizer.means.push_back(static_cast<float>(mean));
    // Nothing can be learned about a feature that never varies, so it must not count if it varies later.
    standardizer.scales.push_back(variance > 1e-8 ? static_cast<float>(1 / std::sqrt(variance)) : 0);
  }
  return standardizer;
}

void fold_into(const Standardizer& standardizer, Network& network) {
  Matrix& parameters = network.parameters();
  for (std::size_t f = 0; f < network.inputs(); ++f) {
    for (std::size_t unit = 0; unit < kHiddenUnits; ++unit) {
      parameters(f, unit) *= standardizer.scales[f];
      parameters(network.first_bias_row(), unit) -= parameters(f, unit) * standardizer.means[f];
    }
  }
}

/// Uniform weights within 1 / sqrt(inputs), and an output that starts at the base rate.
Network initial_network(const Rows& rows, std::size_t features, Random& random) {
  Network network(features);
  for (std::size_t row = 0; row < network.output_bias_row(); ++row) {
    const auto inputs = static_cast<float>(row < network.second_weights_row() ? features : kHiddenUnits);
    for (float& value : network.parameters().row(row)) value = random.symmetric(1 / std::sqrt(inputs));
  }
  double labeled = 1;
  double unlabeled = 1;
  for (const float* row : rows) {
    (row[features + 1] > 0 ? labeled : unlabeled) += row[features + 1] > 0 ? 1 : std::exp(row[features]);
  }
  network.parameters()(network.output_bias_row(), 0) = static_cast<float>(std::log(labeled / unlabeled));
  return network;
}

class ChunkPass {
 public:
  explicit ChunkPass(std::size_t features)
      : inputs_(kChunkRows, features), pass_(kChunkRows), slopes_(kChunkRows) {}

  void gradient_of(const Network& network, const Standardizer& standardizer,
                   std::span<const float* const> rows, Network& gradient) {
    constexpr std::size_t kAhead = 8;
    const std::size_t features = network.inputs();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t f = 0; i + kAhead < rows.size() && f < features + 16; f += 16) {
        __builtin_prefetch(rows[i + kAhead] + std::min(f, features + 1));
      }
      const float* row = rows[i];
      float* inputs = inputs_.row(i).data();
      for (std::size_t f = 0; f < features; ++f)
        inputs[f] = (row[f] - standardizer.means[f]) * standardizer.scales[f];
    }
    const MatrixView inputs = inputs_.view().slice(0, rows.size());
    const auto logits = pass_.forward(network, inputs);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      slopes_[i] = (1 / (1 + std::exp(-logits[i] - rows[i][features]))) - rows[i][features + 1];
    }
    pass_.backward(network, inputs, std::span(slopes_).first(rows.size()), gradient);
  }

 private:
  Matrix inputs_;
  NetworkPass pass_;
  std::vector<float> slopes_;
};

/// The rate rises from a 25th of the peak over the first 30% of the steps, then falls to zero, along cosines.
double learning_rate(double done) {
  constexpr double kWarmUp = 0.3;
  const auto rise = [](double share) { return (1 - std::cos(std::numbers::pi * share)) / 2; };
  return kPeakRate *
         (done < kWarmUp ? 0.04 + (0.96 * rise(done / kWarmUp)) : rise((1 - done) / (1 - kWarmUp)));
}

}  // namespace

Network CpuWalkEngine::fit(const Context& context, const TrainingSet& examples, std::uint64_t seed,
                           std::optional<std::size_t> only_feature) const {
  Rows rows;
  for (const auto& part : examples.parts) {
    for (std::size_t at = 0; at < part.size(); at += examples.width()) rows.push_back(&part[at]);
  }
  Random random(seed);
  Network network = initial_network(rows, examples.features, random);
  random.shuffle(std::span(rows));
  Standardizer standardizer = standardizer_of(rows, examples.features);
  for (std::size_t f = 0; only_feature && f < examples.features; ++f) {
    if (f != *only_feature) standardizer.scales[f] = 0;
  }

  const std::size_t batch_rows = std::clamp(rows.size() / kFewestSteps, kSmallestBatch, kLargestBatch);
  const std::size_t batches = std::max<std::size_t>(1, rows.size() / batch_rows);
  Matrix moments = adam_moments(network.parameters().values().size());
  std::vector<ChunkPass> passes(worker_count(context), ChunkPass(examples.features));
  std::vector<Network> gradients(blocks_in(batch_rows, kChunkRows), Network(examples.features));
  Progress progress(context, "Training", kEpochs * batches);
  for (std::size_t step = 0; step < kEpochs * batches; ++step) {
    if (step > 0 && step % batches == 0) random.shuffle(std::span(rows));
    const auto batch =
        std::span(rows).subspan((step % batches) * batch_rows, std::min(batch_rows, rows.size()));
    parallel_blocks(context, batch.size(), kChunkRows,
                    [&](std::size_t begin, std::size_t end, std::size_t worker) {
                      passes[worker].gradient_of(network, standardizer, batch.subspan(begin, end - begin),
                                                 gradients[begin / kChunkRows]);
                    });
    const auto sum = gradients[0].parameters().values();
    for (const Network& part : std::span(gradients).subspan(1)) {
      std::ranges::transform(sum, part.parameters().values(), sum.begin(), std::plus());
    }
    const double rate = learning_rate(static_cast<double>(step) / static_cast<double>(kEpochs * batches));
    adam_update({step + 1, rate, 1 / static_cast<float>(batch.size()), kWeightDecay}, sum, moments,
                network.parameters().values());
    progress.advance();
  }
  fold_into(standardizer, network);
  return network;
}

}  // namespace forelink
