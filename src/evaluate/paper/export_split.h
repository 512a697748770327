#pragma once

#include <filesystem>

#include "graph/sampled_split.h"
#include "models/model.h"

namespace forelink {

/// Writes what the paper's TRP is trained and tested on as TSV files, with a README that explains them. No
/// file of the folder is replaced until all are written.
void export_split(const Context& context, const SampledSplit& split, const TrainRequest& request,
                  const std::filesystem::path& folder);

}  // namespace forelink
