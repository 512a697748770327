#pragma once

#include <string>
#include <vector>

#include "forelink/papers.h"
#include "study/stored_vocabulary.h"

namespace forelink {

/// All that an ingest brings beside papers: vocabularies, the user's own terms, and settings.
class TermSources {
 public:
  /// Reads the files, and changes nothing. The options must outlive it.
  TermSources(const Context& context, const IngestOptions& options);

  /// The files that it reads, which are no papers even if they lie among them.
  static std::vector<std::filesystem::path> paths(const IngestOptions& options);
  [[nodiscard]] std::size_t entries() const { return entries_.size() + extra_.size(); }
  void add_to(const Store& store, StoredVocabulary& vocabulary) const;

 private:
  const Context* context_;
  const IngestOptions* options_;
  std::vector<Term> entries_;
  std::vector<Term> extra_;
  std::vector<std::string> stop_list_;
};

}  // namespace forelink
