#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "forelink/forecast.h"
#include "forelink/trp.h"
#include "models/scorer.h"

namespace forelink {

/// All that a trained model is: named matrices, which a study stores as they are.
using Matrices = std::map<std::string, Matrix>;

struct Trained {
  Matrices matrices;
  /// The past new links that it learned from.
  std::size_t examples = 0;
  std::optional<TrpInfo> trp;
  std::size_t max_links = 0;
  std::size_t expected_papers = 0;
  /// What `make_scorer` would make of the matrices, if the training had it at hand. It needs the graph.
  std::unique_ptr<Scorer> scorer = {};
  /// As in `ModelInfo`.
  std::string baseline = {};

  /// Records what the training arrived at.
  void add_to(ModelInfo& model) const;
};

struct TrainRequest : TrainSettings {
  TrainRequest(Span ahead, const TrainSettings& settings = {}) : TrainSettings(settings), horizon(ahead) {}

  Span horizon;
  /// What `save_checkpoint` was last given by a run of the same request on the same graph, or nothing.
  Matrices resume = {};
  /// A model that trains for long calls these after each epoch, if they are set.
  std::function<void(const Matrices&)> save_checkpoint = {};
  std::function<void(const Trained&)> after_epoch = {};
  /// If this names one of `baselines()`, the model learns only what probability each of its scores stands
  /// for.
  std::string baseline = {};
};

inline TrainRequest request_of(const TrainSettings& settings, Span horizon) {
  return {horizon, settings};
}
/// The request that trains the model again.
inline TrainRequest request_of(const ModelInfo& model) {
  return {model.horizon, model};
}

/// A kind of model. It is handed a graph as of a date, and so cannot see what came later.
struct Model {
  std::string_view name;
  /// Raised whenever stored matrices would be read differently.
  int version;
  /// Whether its corpus needs the papers' texts.
  Texts texts;
  /// Throws `ShortHistory` if the graph's past holds nothing to learn from.
  Trained (*train)(const Context& context, const Graph& graph, const TrainRequest& request);
  /// Null if the matrices do not fit the graph, which must outlive the scorer.
  std::unique_ptr<Scorer> (*make_scorer)(const Context& context, const Graph& graph, Span horizon,
                                         Matrices matrices);
  /// Whether it takes `TrainRequest::baseline`. A published model is given as it is.
  bool yields_to_baselines = false;
  /// Whether it finds its best pairs quickly enough that training does so, and stores them.
  bool stores_top_pairs = false;
};

/// Trains a model that is not to be stored.
std::unique_ptr<Scorer> train_scorer(const Context& context, const Model& model, const Graph& graph,
                                     const TrainRequest& request);

/// Throws `UsageError` for a name that this build does not have.
const Model& find_model(std::string_view name);
std::vector<std::string> model_names();

}  // namespace forelink
