#pragma once

#include "forelink/fetch.h"
#include "forelink/papers.h"
#include "study/store.h"

namespace forelink {

/// Makes the study a lean one that follows all of PubMed, unless it is. Throws if it has papers and is not
/// lean.
void begin_pubmed(const Store& store, const PubmedOptions& options);

/// Reads those of PubMed's files that the study lacks, each in a transaction of its own. A new baseline
/// brings the new MeSH, and takes out the records that it no longer has.
IngestSummary catch_up_with_pubmed(const Context& context, const Store& store, const PubmedOptions& options);

}  // namespace forelink
