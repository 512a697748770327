#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "forelink/context.h"
#include "forelink/papers.h"
#include "study/stored_models.h"

namespace forelink {

/// Notices which stored models an ingest or a merge leaves behind.
class ModelWatch {
 public:
  /// Looks at the study before the change.
  explicit ModelWatch(const Store& store);

  /// Warns of each model whose papers have changed, and lists it in the summary. A model that only lacks the
  /// later papers gets a note. Both give the command that trains it again.
  void report(const Context& context, IngestSummary& summary) const;

 private:
  struct Watched {
    StoredModel model;
    RecordSums before;
  };

  const Store* store_;
  std::vector<Watched> watched_;
};

/// Whether the papers and terms up to the model's cut-off are still those that it saw.
bool still_fits(const Context& context, const Store& store, const StoredModel& stored);

}  // namespace forelink
