#pragma once

#include <cstdint>
#include <functional>

#include "forelink/papers.h"
#include "study/spellings.h"
#include "study/store.h"
#include "study/stored_vocabulary.h"

namespace forelink {

/// Adds other studies to one, as if their files were ingested into it. Merges and splits of terms, marks,
/// notes and followed queries come along, but models stay behind.
class StudyCopier {
 public:
  StudyCopier(const Store& target, IngestSummary& summary)
      : target_(&target), vocabulary_(target), spellings_(target, vocabulary_), summary_(&summary) {}

  /// The records go in as one transaction, with their tags if those may still hold. `report` is told the
  /// share that is done.
  void copy(const Store& source, const std::function<void(double)>& report);

 private:
  void copy_terms(const Store& source);
  /// Marks the target's tags as coming from the source's dictionary, unless they come from another one.
  [[nodiscard]] bool adopt_dictionary(const Store& source) const;

  const Store* target_;
  StoredVocabulary vocabulary_;
  SpellingWriter spellings_;
  IngestSummary* summary_;
  /// The checksum of the vocabulary that was copied last. The next shard repeats it, and need not be copied.
  std::int64_t vocabulary_sum_ = 0;
};

}  // namespace forelink
