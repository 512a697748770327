#include "models/trp/trp.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "graph/sampled_split.h"
#include "models/trp/scorer.h"
#include "models/trp/trainer.h"
#include "pu/metrics.h"

namespace forelink {
namespace {

constexpr std::size_t kForecastEpochs = 2;
constexpr std::size_t kPaperEpochs = 3;
constexpr std::size_t kMostValidatedEpochs = 10;
/// Validation stops after this many epochs without a better score.
constexpr std::size_t kPatience = 2;
constexpr auto kScores = "validation_scores";
constexpr auto kRun = "run";

/// Runs a validation for each learning rate and then the final training. A checkpoint records how far it got.
class Schedule {
 public:
  Schedule(const Context& context, const Graph& graph, const TrainRequest& request)
      : context_(&context), graph_(&graph), request_(&request), resume_(request.resume) {
    const TrpOptions& options = request.trp;
    if (options.rate_grid) {
      rates_.assign(kPaperRates.begin(), kPaperRates.end());
    } else if (options.validate) {
      rates_ = {options.learning_rate};
    }
    scores_ = resume_.empty() ? Matrix(rates_.size(), options.epochs.value_or(kMostValidatedEpochs))
                              : resume_.at(kScores);
    run_ = resume_.empty() ? 0 : static_cast<std::size_t>(resume_.at(kRun)(0, 0));
  }

  Trained train() {
    const TrpOptions& options = request_->trp;
    double rate = options.learning_rate;
    std::size_t epochs = options.epochs.value_or(options.follows_paper() ? kPaperEpochs : kForecastEpochs);
    const Windows windows(*context_, *graph_, request_->horizon, options, request_->seed);
    if (!rates_.empty()) {
      if (run_ < rates_.size()) validate();
      const auto best =
          static_cast<std::size_t>(std::ranges::max_element(scores_.values()) - scores_.values().begin());
      if (scores_.values()[best] == 0)
        throw Diverged(
            message("training trp diverged at every learning rate tried. No model was stored. Use a lower "
                    "<learning-rate>."));
      rate = rates_[best / scores_.columns()];
      epochs = (best % scores_.columns()) + 1;
      context_->note(fmt::format("Validation chose a learning rate of {} and {}, with an LRAP of {:.3f}.",
                                 rate, counted(epochs, "epoch"), scores_.values()[best]));
    }
    TrpTrainer trainer = start(windows, rate);
    while (trainer.epochs() < epochs) {
      trainer.run_epoch(fmt::format("Training trp, epoch {} of {}", trainer.epochs() + 1, epochs));
      // A checkpoint of a model that has diverged would only repeat the failure.
      Trained trained = request_->after_epoch || trainer.epochs() == epochs ? trainer.model() : Trained{};
      save(trainer);
      if (request_->after_epoch) request_->after_epoch(trained);
      if (trainer.epochs() == epochs) return trained;
    }
    return trainer.model();
  }

 private:
  TrpTrainer start(const Windows& windows, double rate) {
    TrpTrainer trainer(*context_, windows, request_->trp, rate, request_->seed);
    if (!resume_.empty()) {
      trainer.restore(std::exchange(resume_, {}));
      context_->note(fmt::format("Resuming from the checkpoint after epoch {}{}.", trainer.epochs(),
                                 run_ < rates_.size() ? " of validation" : ""));
    }
    return trainer;
  }

  void save(const TrpTrainer& trainer) const {
    if (!request_->save_checkpoint) return;
    Matrices state = trainer.state();
    state[kScores] = scores_;
    state[kRun] = Matrix(1, 1);
    state[kRun](0, 0) = static_cast<float>(run_);
    request_->save_checkpoint(state);
  }

  void validate() {
    const Graph earlier = graph_->as_of(*context_, graph_->cutoff() - request_->horizon.months);
    const std::string window = describe_window(earlier.cutoff(), request_->horizon);
    const SampledSplit split(earlier, *graph_, request_->seed);
    if (earlier.size() == 0 || std::ranges::count(split.labels, 1) == 0) {
      throw ShortHistory(
          message("the validation window {} has no new links. Leave out <validate> and <rate-grid>, or use "
                  "another <until>.",
                  window));
    }
    const Windows windows(*context_, earlier, request_->horizon, request_->trp, request_->seed);
    for (; run_ < rates_.size(); ++run_) {
      const double rate = rates_[run_];
      TrpTrainer trainer = start(windows, rate);
      const auto scores = scores_.row(run_);
      const auto best_epoch = [&] {
        return static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin()) + 1;
      };
      try {
        while (trainer.epochs() < std::min(scores.size(), best_epoch() + kPatience)) {
          trainer.run_epoch(fmt::format("Validating trp at rate {}, epoch {}", rate, trainer.epochs() + 1));
          const auto scorer =
              make_trp_scorer(*context_, earlier, request_->horizon, trainer.model().matrices);
          scorer->inductive()->place_terms(*context_, split.new_terms);
          const auto metrics =
              rank_metrics(scorer->inductive()->decisions(*context_, split.pairs), split.labels);
          scores[trainer.epochs() - 1] = static_cast<float>(metrics.average_precision);
          context_->note(fmt::format("At rate {}, epoch {}: LRAP {:.3f} on {}.", rate, trainer.epochs(),
                                     metrics.average_precision, window));
          save(trainer);
        }
      } catch (const Diverged&) {
        context_->warn(
            fmt::format("validation diverged at a learning rate of {}, which is tried no further.", rate));
      }
    }
  }

  const Context* context_;
  const Graph* graph_;
  const TrainRequest* request_;
  Matrices resume_;
  std::vector<double> rates_;
  /// The validation LRAP has a row for each rate and a column for each epoch. It is zero until measured.
  Matrix scores_;
  std::size_t run_ = 0;
};

}  // namespace

Trained train_trp(const Context& context, const Graph& graph, const TrainRequest& request) {
  make_trp_engine(context);  // A missing device is refused before the slow work on the windows.
  if (!has_descriptions(graph)) {
    context.warn(
        message("no term has a description, so trp knows the terms only by their names, papers and links, "
                "and will place new terms poorly. Ingest a vocabulary with a description column (<vocab>)."));
  }
  return Schedule(context, graph, request).train();
}

}  // namespace forelink
