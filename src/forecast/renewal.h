#pragma once

#include "forecast/train.h"

// Keeps a study answering after another version of Forelink made it, or the user merged or split terms. If
// the study is read-only or another program is writing to it, the same work is done in memory.

namespace forelink {

/// Tags the texts again if another version tagged them.
void renew_tags(const Context& context, const Store& store);

/// Whether the papers and terms of the corpus, up to the model's cut-off, are those that it saw.
bool fits(const Context& context, const Store& store, const Corpus& corpus, const StoredModel& model);

/// Returns the stored model with its papers, and without its matrices. If it no longer fits for one of the
/// reasons above, it is trained again with its settings, stored in its place, and returned with its matrices.
FreshModel load_or_renew(const Context& context, const Store& store, StoredModel stored);

}  // namespace forelink
