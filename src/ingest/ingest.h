#pragma once

#include "forelink/papers.h"
#include "forelink/study.h"
#include "ingest/term_sources.h"
#include "study/store.h"

namespace forelink {

/// Stores a lean study's settings and vocabulary, which its papers need. Throws if it would have no
/// vocabulary.
void prepare_lean(const Store& store, const TermSources& sources, StoredVocabulary& vocabulary);

/// Stores the papers of the files, each file whole or not at all, and then tags them.
IngestSummary ingest_files(const Context& context, const Store& store, const IngestOptions& options);

/// Copies other studies, or all the shards of an ingest, into the store.
IngestSummary merge_studies(const Context& context, const Store& store,
                            const std::vector<std::filesystem::path>& paths);

/// Counts the papers, terms and links that ingest has stored, without holding them in memory.
StudyInfo study_info(const Context& context, const Store& store);

/// Lets `provisional_info` repeat these counts of terms and links, if the study is large and can be written
/// to.
void remember_counts(const Store& store, const StudyInfo& info);
/// Counts only the papers, and repeats the other counts. Returns nothing unless the study has changed since
/// they were remembered, and only by a few records.
std::optional<StudyInfo> provisional_info(const Store& store);

}  // namespace forelink
