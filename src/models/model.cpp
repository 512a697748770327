#include "models/model.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "forelink/error.h"
#include "models/trp/scorer.h"
#include "models/trp/trp.h"
#include "models/walk/walk.h"

namespace forelink {
namespace {

constexpr std::array kModels{
    Model{"walk", kWalkVersion, Texts::kWithout, train_walk, make_walk_scorer, true, true},
    Model{"trp", kTrpVersion, Texts::kWith, train_trp, make_trp_scorer}};

}  // namespace

void Trained::add_to(ModelInfo& model) const {
  model.examples = examples;
  model.trp_info = trp;
  if (!trp) model.trp = {};
  model.max_links = max_links;
  model.expected_papers = expected_papers;
  model.baseline = baseline;
}

std::unique_ptr<Scorer> train_scorer(const Context& context, const Model& model, const Graph& graph,
                                     const TrainRequest& request) {
  Trained trained = model.train(context, graph, request);
  if (trained.scorer) return std::move(trained.scorer);
  return model.make_scorer(context, graph, request.horizon, std::move(trained.matrices));
}

const Model& find_model(std::string_view name) {
  for (const Model& model : kModels) {
    if (model.name == name) return model;
  }
  throw UsageError(
      fmt::format("this version has no model '{}'. Choose from: {}.", name, join(model_names(), ", ")));
}

std::vector<std::string> model_names() {
  std::vector<std::string> names;
  names.reserve(kModels.size());
  for (const Model& model : kModels) names.emplace_back(model.name);
  return names;
}

}  // namespace forelink
