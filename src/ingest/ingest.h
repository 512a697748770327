#pragma once

#include "forelink/papers.h"
#include "study/store.h"

namespace forelink {

/// Stores the papers of the files, one transaction for each file, and then tags them.
IngestSummary ingest_files(const Context& context, const Store& store, const IngestOptions& options);

}  // namespace forelink
