#pragma once

#include "forelink/papers.h"
#include "forelink/study.h"
#include "study/store.h"

namespace forelink {

/// Stores the papers of the files, each file whole or not at all, and then tags them.
IngestSummary ingest_files(const Context& context, const Store& store, const IngestOptions& options);

/// Copies other studies, or all the shards of an ingest, into the store.
IngestSummary merge_studies(const Context& context, const Store& store,
                            const std::vector<std::filesystem::path>& paths);

/// Counts the papers, terms and links that ingest has stored, without holding them in memory.
StudyInfo study_info(const Context& context, const Store& store, bool accepts_provisional_tags = false);

}  // namespace forelink
