#include "models/embeddings/node_vectors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/progress.h"
#include "base/random.h"
#include "compute/dense.h"
#include "pu/linear.h"

namespace forelink {
namespace {

Matrix random_rows(std::size_t rows, float bound, Random& random) {
  Matrix matrix(rows, kNodeWidth);
  for (float& value : matrix.values()) value = random.symmetric(bound);
  return matrix;
}

Matrix with_unit_rows(Matrix matrix) {
  for (std::size_t i = 0; i < matrix.rows(); ++i) normalize(matrix.row(i));
  return matrix;
}

std::vector<TermId> shuffled_terms(std::size_t count, Random& random) {
  std::vector<TermId> terms(count);
  std::iota(terms.begin(), terms.end(), 0);
  random.shuffle(std::span(terms));
  return terms;
}

/// A step of the logistic loss of `hidden` against one output vector, which it moves. The hidden vector's own
/// move is added to `change`.
void step_output(std::span<const float> hidden, std::span<float> output, float target, float rate,
                 std::span<float> change) {
  const auto step = static_cast<float>(rate * (target - sigmoid(dot(hidden, output))));
  add_scaled(output, step, change);
  add_scaled(hidden, step, output);
}

/// Walks with node2vec's p = 1 and q = 1/2: a step away from the previous term is twice as likely.
std::vector<TermId> random_walk(const SparsityPattern& links, TermId start, std::size_t length,
                                Random& random) {
  std::vector<TermId> walk{start};
  while (walk.size() < length) {
    const auto choices = links.row(walk.back());
    const TermId next = choices[random.below(choices.size())];
    const TermId last = walk[walk.size() - std::min<std::size_t>(walk.size(), 2)];
    if (random.below(2) == 0 || (next != last && !std::ranges::binary_search(links.row(last), next)))
      walk.push_back(next);
  }
  return walk;
}

}  // namespace

Matrix node2vec(const Context& context, const SparsityPattern& links, std::uint64_t seed) {
  constexpr std::size_t kWalks = 10;
  constexpr std::size_t kLength = 20;
  constexpr std::size_t kWindow = 5;
  constexpr int kNegatives = 5;
  Random random(seed);
  Matrix vectors = random_rows(links.rows(), 0.5F / kNodeWidth, random);
  Matrix outputs(links.rows(), kNodeWidth);
  std::vector<TermId> noise;
  for (TermId term = 0; term < links.rows(); ++term)
    noise.insert(noise.end(), static_cast<std::size_t>(std::ceil(std::pow(links.row(term).size(), 0.75))),
                 term);

  std::vector<float> change(kNodeWidth);
  Progress progress(context, "Training node2vec", kWalks * links.rows());
  for (std::size_t round = 0; round < kWalks; ++round) {
    const float rate = 0.025F * (1 - (static_cast<float>(round) / kWalks));
    for (const TermId start : shuffled_terms(links.rows(), random)) {
      const auto walk = random_walk(links, start, kLength, random);
      for (std::size_t i = 0; i < kLength; ++i) {
        const auto own = vectors.row(walk[i]);
        const std::size_t reach = 1 + random.below(kWindow);
        std::ranges::fill(change, 0.0F);
        for (auto j = i - std::min(i, reach); j < std::min(kLength, i + reach + 1); ++j) {
          if (j == i) continue;
          step_output(own, outputs.row(walk[j]), 1, rate, change);
          for (int k = 0; k < kNegatives; ++k)
            step_output(own, outputs.row(noise[random.below(noise.size())]), 0, rate, change);
        }
        add_scaled(change, 1, own);
      }
      progress.advance();
    }
  }
  return with_unit_rows(std::move(vectors));
}

Matrix dyn_ae(const Context& context, std::span<const SparsityPattern> windows, std::uint64_t seed) {
  constexpr std::size_t kLookBack = 2;
  constexpr std::size_t kEpochs = 10;
  constexpr int kTargets = 20;
  const std::size_t terms = windows[0].rows();
  Random random(seed);
  std::array<Matrix, kLookBack> inputs{random_rows(terms, 0.1F, random), random_rows(terms, 0.1F, random)};
  Matrix outputs(terms, kNodeWidth);
  // Calls `visit(row, scale)` for the input weights of the term's links in this window and the one before.
  const auto visit_inputs = [&](TermId term, std::size_t window, auto visit) {
    for (std::size_t back = 0; back < kLookBack && back <= window; ++back) {
      const auto row = windows[window - back].row(term);
      for (const TermId other : row)
        visit(inputs[back].row(other), 1 / std::sqrt(static_cast<float>(row.size())));
    }
  };
  const auto encode = [&](TermId term, std::size_t window, std::span<float> hidden) {
    std::ranges::fill(hidden, 0.0F);
    visit_inputs(term, window,
                 [&](std::span<float> weights, float scale) { add_scaled(weights, scale, hidden); });
    for (float& value : hidden) value /= 1 + std::abs(value);
  };

  std::vector<float> hidden(kNodeWidth);
  std::vector<float> change(kNodeWidth);
  Progress progress(context, "Training DynAE", kEpochs * terms);
  for (std::size_t epoch = 0; epoch < kEpochs; ++epoch) {
    const float rate = 0.02F * (1 - (static_cast<float>(epoch) / kEpochs));
    for (const TermId term : shuffled_terms(terms, random)) {
      for (std::size_t window = 0; window + 1 < windows.size(); ++window) {
        if (windows[window].row(term).empty()) continue;
        const auto next = windows[window + 1].row(term);
        encode(term, window, hidden);
        std::ranges::fill(change, 0.0F);
        for (int k = 0; k < kTargets; ++k) {
          const auto other = static_cast<TermId>(random.below(terms));
          step_output(hidden, outputs.row(next[random.below(next.size())]), 1, rate, change);
          if (!std::ranges::binary_search(next, other))
            step_output(hidden, outputs.row(other), 0, rate, change);
        }
        for (std::size_t d = 0; d < kNodeWidth; ++d)
          change[d] *= (1 - std::abs(hidden[d])) * (1 - std::abs(hidden[d]));
        visit_inputs(term, window,
                     [&](std::span<float> weights, float scale) { add_scaled(change, scale, weights); });
      }
      progress.advance();
    }
  }
  Matrix vectors(terms, kNodeWidth);
  for (TermId term = 0; term < terms; ++term) encode(term, windows.size() - 1, vectors.row(term));
  return with_unit_rows(std::move(vectors));
}

}  // namespace forelink
