#pragma once

#include <filesystem>
#include <vector>

#include "forelink/papers.h"
#include "study/store.h"

namespace forelink {

/// Copies other studies, or all the shards of an ingest, into the store.
IngestSummary merge_studies(const Context& context, const Store& store,
                            const std::vector<std::filesystem::path>& paths);

}  // namespace forelink
