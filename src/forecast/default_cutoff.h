#pragma once

#include <optional>
#include <string>

#include "forelink/context.h"
#include "study/store.h"
#include "terms/corpus.h"

namespace forelink {

/// Returns the last date on which the corpus has a real volume of papers, or of papers that state the
/// relation. Other papers may go on long after those.
Month default_cutoff(const Store& store, const Corpus& all, const std::string& relation);

/// The same, with a warning that counts the later strays.
Month choose_cutoff(const Context& context, const Store& store, const Corpus& all,
                    const std::string& relation);

struct CorpusAtCutoff {
  Corpus corpus;
  Month until = 0;
};

/// Loads the papers up to `until`, or else up to the cut-off that `choose_cutoff` gives.
CorpusAtCutoff load_to_cutoff(const Context& context, const Store& store, std::optional<Month> until,
                              const std::string& relation = "", Texts texts = Texts::kWithout,
                              std::size_t min_papers = 1);

}  // namespace forelink
