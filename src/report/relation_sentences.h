#pragma once

#include <string>
#include <vector>

#include "forelink/explain.h"

namespace forelink {

// The forms that `describe_forecast`, `describe_pair` and `describe_model` take for the model of a relation.

std::vector<std::string> describe_relation_forecast(const ModelInfo& model);
std::vector<std::string> describe_relation_pair(const Explanation& explanation);
std::string describe_relation_model(const ModelInfo& model);

}  // namespace forelink
