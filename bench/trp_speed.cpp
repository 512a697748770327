// Times TRP's training step and scoring on random data, at the shapes of the PyTorch peer, and prints JSON.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "base/random.h"
#include "compute/adam.h"
#include "models/trp/engine.h"

namespace forelink {
namespace {

constexpr std::size_t kTerms = 30'000;
constexpr std::size_t kWindows = 7;
constexpr std::size_t kDegree = 64;
constexpr std::size_t kFeatures = 300;
constexpr std::size_t kBatch = 16'384;
constexpr std::size_t kScored = 4096;

/// The median, after two runs to warm up.
double seconds(const std::function<void()>& step, std::size_t repeats) {
  std::vector<double> times;
  for (std::size_t k = 0; k < repeats + 2; ++k) {
    const auto started = std::chrono::steady_clock::now();
    step();
    if (k >= 2)
      times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
  }
  std::ranges::sort(times);
  return times[repeats / 2];
}

struct RandomWindow {
  explicit RandomWindow(Random& random) {
    for (float& value : features.values()) value = random.symmetric(1);
    for (std::size_t term = 0; term < kTerms; ++term) {
      std::set<std::uint32_t> neighbors;
      while (neighbors.size() < kDegree) neighbors.insert(static_cast<std::uint32_t>(random.below(kTerms)));
      of.columns.insert(of.columns.end(), neighbors.begin(), neighbors.end());
      of.end_row();
    }
    by = transpose(of, kTerms);
  }

  Matrix features{kTerms, kFeatures};
  SparsityPattern of;
  SparsityPattern by;
};

void run() {
  Random random(0);
  std::vector<RandomWindow> windows;
  std::vector<SageInput> inputs;
  windows.reserve(kWindows);
  while (windows.size() < kWindows) {
    const RandomWindow& window = windows.emplace_back(random);
    inputs.push_back({&window.features, {{{&window.of, &window.by}, {&window.of, &window.by}}}});
  }
  std::vector<Pair> pairs(kBatch);
  for (Pair& pair : pairs)
    pair = {static_cast<std::uint32_t>(random.below(kTerms)),
            static_cast<std::uint32_t>(random.below(kTerms))};
  const std::vector<std::uint8_t> counted_from(kBatch, 0);
  const std::vector<std::uint8_t> counted_until(kBatch, kWindows);
  std::vector<std::uint8_t> labeled_from(kBatch, kWindows);
  std::fill_n(labeled_from.begin(), kBatch / 4, 0);

  TrpWeights weights(kFeatures, false);
  weights.randomize(0);
  Matrix moments = adam_moments(weights.all().columns());
  const auto engine = make_trp_engine({});
  std::size_t steps = 0;
  const auto train = [&] {
    engine->encode({}, weights, inputs);
    const auto loss = engine->loss({}, {pairs, counted_from, labeled_from, counted_until}, {Risk::kUpu, 0.3});
    adam_update({++steps, 1e-3}, loss.gradient.all().values(), moments, weights.all().values());
  };
  const double train_seconds = seconds(train, 5);

  engine->encode({}, weights, inputs);
  std::vector<float> logits;
  const double score_seconds =
      seconds([&] { logits = engine->logits({}, std::span(pairs).first(kScored), kWindows); }, 20);
  fmt::print("{{\"train_pairs_per_s\": {:.0f}, \"score_pairs_per_s\": {:.0f}}}\n", kBatch / train_seconds,
             kScored / score_seconds);
}

}  // namespace
}  // namespace forelink

int main() {  // NOLINT(bugprone-exception-escape): a failure should end the benchmark.
  forelink::run();
}
