#include "models/trp/trainer.h"

#include <algorithm>
#include <cmath>

#include "base/message.h"
#include "base/progress.h"
#include "compute/adam.h"
#include "compute/dense.h"
#include "models/trp/calibration.h"
#include "models/trp/scorer.h"
#include "pu/metrics.h"

namespace forelink {
namespace {

constexpr float kLargestGradient = 5;
/// A small corpus gets smaller batches, so that an epoch still takes this many steps.
constexpr std::size_t kFewestSteps = 40;
/// The first states are too alike to show two components. Until then the prior is one half, at which the risk
/// has no pull toward saying no to everything, where the sigmoid loss goes flat.
constexpr std::size_t kStepsBeforeEstimate = 20;

constexpr float kRunningMeanDecay = 0.95F;
constexpr double kEmptyShare = 0.02;

enum Stream : std::uint8_t { kWeightStream, kPairStream, kNeighborStream, kMixtureStream, kFinalStream };

std::uint64_t seed_of(std::uint64_t seed, Stream stream, std::size_t number) {
  return derive_seed(derive_seed(seed, stream), number);
}

}  // namespace

TrpTrainer::TrpTrainer(const Context& context, const Windows& windows, const TrpOptions& options, double rate,
                       std::uint64_t seed)
    : context_(&context),
      windows_(&windows),
      options_(options),
      rate_(rate),
      seed_(seed),
      engine_(make_trp_engine(context)),
      weights_(windows.features[0].columns(), options.aggregator == Aggregator::kMaxPool),
      average_(weights_),
      moments_(adam_moments(weights_.all().columns())),
      prior_(static_cast<float>(options.prior.value_or(0.5))) {
  weights_.randomize(seed_of(seed, kWeightStream, 0));
}

void TrpTrainer::start_estimator(const TrpBatch& batch) {
  // Each pair gives its state in one of the windows where it counts.
  const std::size_t count = windows_->count();
  Matrix states(batch.pairs.size(), kTrpWidth);
  std::vector<std::uint8_t> labeled(batch.pairs.size());
  for (std::size_t window = 0; window < count; ++window) {
    const Matrix in_window = engine_->states(*context_, batch.pairs, window + 1);
    for (std::size_t k = 0; k < batch.pairs.size(); ++k) {
      if (batch.counted_from[k] + (k % (count - batch.counted_from[k])) != window) continue;
      std::ranges::copy(in_window.row(k), states.row(k).begin());
      labeled[k] = window >= batch.labeled_from[k] ? 1 : 0;
    }
  }
  estimator_ = VariationalPrior(states, labeled);
}

void TrpTrainer::step(const TrainingPairs& pairs, const TrpBatch& batch) {
  ++steps_;
  const Neighborhoods neighborhoods(*context_, *windows_, options_.sample_neighbors,
                                    seed_of(seed_, kNeighborStream, steps_));
  engine_->encode(*context_, weights_, neighborhoods.inputs().first(depth()));
  TrpObjective objective;
  if (windows_->follows_paper)
    objective = {options_.risk, prior_, nullptr, options_.elbo_weight,
                 options_.ascent ? BelowZero::kAscend : BelowZero::kClamp};
  std::optional<MixtureNoise> noise;
  std::optional<MixtureDraw> draw;
  if (objective.risk && !options_.prior && steps_ > kStepsBeforeEstimate) {
    if (!estimator_.started()) start_estimator(batch);
    Random random(seed_of(seed_, kMixtureStream, steps_));
    objective.mixture = &draw.emplace(estimator_.parameters, noise.emplace(estimator_.parameters, random));
  }
  const auto loss = engine_->loss(*context_, batch, objective);
  const auto gradient = loss.gradient.all().values();
  const float length = std::sqrt(dot(gradient, gradient));
  const double elbo =
      draw ? estimator_.step(*draw, loss.mixture, static_cast<double>(pairs.states), ++estimator_steps_) : 0;
  if (!std::isfinite(loss.risk + elbo + length)) fail("the loss is no longer a finite number");
  adam_update({steps_, rate_, kLargestGradient / std::max(length, kLargestGradient)}, gradient, moments_,
              weights_.all().values());
  const float share = std::max(1 - kRunningMeanDecay, 2 / static_cast<float>(steps_ + 1));
  std::ranges::transform(average_.all().values(), weights_.all().values(), average_.all().values().begin(),
                         [=](float mean, float value) { return mean + (share * (value - mean)); });
  if (draw) follow_estimate(loss.mixture, pairs.labeled_share());
}

/// The prior shapes the embeddings that it is estimated from, so it must change slowly. The mixture restarts
/// if a component is nearly empty, since such a component gets no gradient to bring it back. Every labeled
/// pair is positive, so the prior is at least their share.
void TrpTrainer::follow_estimate(const MixtureSums& sums, double labeled_share) {
  if (std::ranges::min(sums.shares) < kEmptyShare * static_cast<double>(sums.count)) {
    estimator_ = {};
    estimator_steps_ = 0;
    return;
  }
  prior_ += (1 - kRunningMeanDecay) * (static_cast<float>(estimator_.estimate()) - prior_);
  prior_ = std::max(prior_, static_cast<float>(labeled_share));
}

void TrpTrainer::run_epoch(const std::string& step_name) {
  TrainingPairs pairs(*windows_, seed_of(seed_, kPairStream, epochs_));
  const std::size_t count = pairs.pairs.size();
  const std::size_t batches = std::min(count, std::max(kFewestSteps, count / options_.batch));
  Progress progress(*context_, step_name, batches);
  for (std::size_t k = 0; k < batches; ++k) {
    step(pairs, pairs.batch(k * count / batches, (k + 1) * count / batches));
    progress.advance();
  }
  ++epochs_;
}

Matrices TrpTrainer::state() const {
  Matrix counters(1, 4);
  counters(0, 3) = prior_;
  std::ranges::copy(std::array{epochs_, steps_, estimator_steps_}, counters.values().begin());
  return {{"weights", weights_.all()},
          {"average", average_.all()},
          {"moments", moments_},
          {"mixture", estimator_.parameters},
          {"mixture_moments", estimator_.moments},
          {"mixture_wins", estimator_.wins},
          {"counters", counters}};
}

void TrpTrainer::restore(Matrices state) {
  weights_.all() = std::move(state.at("weights"));
  average_.all() = std::move(state.at("average"));
  moments_ = std::move(state.at("moments"));
  estimator_.parameters = std::move(state.at("mixture"));
  estimator_.moments = std::move(state.at("mixture_moments"));
  estimator_.wins = std::move(state.at("mixture_wins"));
  const Matrix& counters = state.at("counters");
  epochs_ = static_cast<std::size_t>(counters(0, 0));
  steps_ = static_cast<std::size_t>(counters(0, 1));
  estimator_steps_ = static_cast<std::size_t>(counters(0, 2));
  prior_ = counters(0, 3);
}

void TrpTrainer::check_fit(const TrpBatch& batch) {
  constexpr double kChanceAuc = 0.55;
  // Saying one half to every pair has a logistic loss of 0.69.
  constexpr double kWorstLoss = 1;
  const auto logits = engine_->logits(*context_, batch.pairs, depth());
  if (!std::ranges::all_of(logits, [](float logit) { return std::isfinite(logit); }))
    fail("the scores are no longer finite numbers");
  std::vector<std::uint8_t> labels(logits.size());
  std::ranges::transform(batch.labeled_from, labels.begin(),
                         [&](std::size_t from) { return from < depth(); });
  if (windows_->follows_paper ? rank_metrics(logits, labels).auc < kChanceAuc
                              : engine_->loss(*context_, batch, {}).risk > kWorstLoss)
    fail("it does no better than chance on its own training pairs");
}

Trained TrpTrainer::model() {
  constexpr std::size_t kPairsChecked = 4096;
  const std::uint64_t seed = seed_of(seed_, kFinalStream, 0);
  const Neighborhoods neighborhoods(*context_, *windows_, options_.sample_neighbors, seed);
  engine_->encode(*context_, average_, neighborhoods.inputs().first(depth()));
  TrainingPairs pairs(*windows_, seed);
  check_fit(pairs.batch(0, std::min(pairs.pairs.size(), kPairsChecked)));

  const bool follows_paper = windows_->follows_paper;
  if (!follows_paper) engine_->encode(*context_, average_, neighborhoods.inputs().last(depth()));
  std::vector<Matrix> embeddings;
  for (std::size_t k = 0; k < depth(); ++k) embeddings.push_back(engine_->embeddings(k));
  const auto calibrate = follows_paper ? calibrate_by_platt : calibrate_by_volume;
  Trained trained;
  trained.matrices = trp_matrices(average_, std::move(embeddings), windows_->space,
                                  calibrate(*context_, *windows_, *engine_, seed));
  trained.examples = (windows_->links.back().columns.size() - windows_->links.front().columns.size()) / 2;
  const double prior = options_.prior.value_or(std::max<double>(prior_, pairs.labeled_share()));
  trained.trp = {follows_paper ? prior : 0, pairs.labeled_share(), windows_->count(), epochs_, rate_};
  return trained;
}

void TrpTrainer::fail(std::string_view symptom) const {
  throw Diverged(
      message("training trp diverged at a learning rate of {}: after step {}, {}. No model was stored. Use a "
              "lower <learning-rate>, or let <rate-grid> choose one; a very low <prior> has this effect too.",
              rate_, steps_, symptom));
}

}  // namespace forelink
