#include "pu/folds.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "base/random.h"

namespace forelink {

Folds::Folds(const Context& context, const Rows& rows, std::span<const std::uint8_t> classes,
             std::size_t count, std::uint64_t seed)
    : context_(&context), rows_(&rows), folds_(rows.count()), models_(count), scores_(rows.count()) {
  std::vector<std::size_t> order(rows.count());
  std::iota(order.begin(), order.end(), 0);
  Random(seed).shuffle(std::span(order));
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return classes[row]; });
  for (std::size_t k = 0; k < order.size(); ++k) folds_[order[k]] = k % count;
}

void Folds::fit(const std::function<Targets(std::size_t)>& targets_for, const FitOptions& options) {
  parallel_for(*context_, models_.size(), [&](std::size_t fold, std::size_t) {
    Targets targets = targets_for(fold);
    for (std::size_t row = 0; row < folds_.size(); ++row) {
      if (folds_[row] == fold) targets.positive[row] = targets.negative[row] = 0;
    }
    models_[fold] = fit_linear(*rows_, targets, options);
    const auto scores = models_[fold].scores(*rows_);
    for (std::size_t row = 0; row < folds_.size(); ++row) {
      if (folds_[row] == fold) scores_[row] = scores[row];
    }
  });
}

std::vector<float> cross_validated_scores(const Context& context, const Rows& rows, Labels labels,
                                          const FitOptions& options, std::uint64_t seed) {
  Folds folds(context, rows, labels, 5, seed);
  folds.fit([&](std::size_t) { return Targets(labels); }, options);
  return folds.held_out_scores();
}

}  // namespace forelink
