#pragma once

#include <cstdint>
#include <string>

#include "forelink/error.h"
#include "models/model.h"
#include "models/trp/training_pairs.h"
#include "pu/variational_prior.h"

namespace forelink {

/// Runs Adam on the recipe's loss. The paper's is the risk summed over the windows, with the ELBO
/// (section 3.3). An epoch depends only on the state before it, so a run that is restored from a checkpoint
/// ends as it would have.
class TrpTrainer {
 public:
  /// `rate` replaces the options' learning rate. The context and the windows must outlive it.
  TrpTrainer(const Context& context, const Windows& windows, const TrpOptions& options, double rate,
             std::uint64_t seed);

  /// Throws `Diverged`.
  void run_epoch(const std::string& step_name);
  [[nodiscard]] std::size_t epochs() const { return epochs_; }

  [[nodiscard]] Matrices state() const;
  void restore(Matrices state);

  /// The model as it stands. Throws `Diverged` if it does no better than chance on its own pairs.
  Trained model();

 private:
  /// The forecast recipe trains on the windows whose horizon is over, and forecasts from as many of the last.
  [[nodiscard]] std::size_t depth() const {
    return windows_->follows_paper ? windows_->count() : windows_->finished();
  }
  void check_fit(const TrpBatch& batch);
  void follow_estimate(const MixtureSums& sums, double labeled_share);
  void start_estimator(const TrpBatch& batch);
  void step(const TrainingPairs& pairs, const TrpBatch& batch);
  [[noreturn]] void fail(std::string_view symptom) const;

  const Context* context_;
  const Windows* windows_;
  TrpOptions options_;
  double rate_;
  std::uint64_t seed_;
  std::unique_ptr<TrpEngine> engine_;

  TrpWeights weights_;
  /// A running mean of the weights over the last steps, which is the model. Adam's own iterate jitters.
  TrpWeights average_;
  Matrix moments_;
  /// The prior of the risk: the fixed one, or a running mean of the estimates.
  float prior_;
  VariationalPrior estimator_;
  std::size_t epochs_ = 0;
  std::size_t steps_ = 0;
  std::size_t estimator_steps_ = 0;
};

}  // namespace forelink
