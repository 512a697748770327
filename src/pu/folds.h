#pragma once

#include <vector>

#include "forelink/context.h"
#include "pu/linear.h"

namespace forelink {

/// A model for each fold, fitted to the other folds, so that no row is scored by a model that saw it.
class Folds {
 public:
  /// Deals the rows of each class evenly among the folds. The context and the rows must outlive it.
  Folds(const Context& context, const Rows& rows, std::span<const std::uint8_t> classes, std::size_t count,
        std::uint64_t seed);

  /// Fits each fold's model to `targets_for(fold)`, without that fold's own rows. `targets_for` is called in
  /// parallel, and may read the fold's model from the previous fit.
  void fit(const std::function<Targets(std::size_t fold)>& targets_for, const FitOptions& options);

  [[nodiscard]] std::size_t fold_of(std::size_t row) const { return folds_[row]; }
  [[nodiscard]] const Linear& model(std::size_t fold) const { return models_[fold]; }
  [[nodiscard]] const std::vector<float>& held_out_scores() const { return scores_; }

 private:
  const Context* context_;
  const Rows* rows_;
  std::vector<std::size_t> folds_;
  std::vector<Linear> models_;
  std::vector<float> scores_;
};

/// Scores each row by five-fold cross-validation of the labeled rows against the unlabeled ones.
std::vector<float> cross_validated_scores(const Context& context, const Rows& rows, Labels labels,
                                          const FitOptions& options, std::uint64_t seed);

}  // namespace forelink
