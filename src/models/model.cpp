#include "models/model.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "forelink/error.h"
#include "models/walk/walk.h"

namespace forelink {
namespace {

constexpr std::array kModels{Model{"walk", kWalkVersion, train_walk, make_walk_scorer}};

}  // namespace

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
