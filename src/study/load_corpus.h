#pragma once

#include "forelink/context.h"
#include "study/index/literature.h"
#include "study/store.h"
#include "terms/corpus.h"

namespace forelink {

/// The papers up to `until`. Records after it are never read, so they cannot affect a term's name, the
/// dictionary, or which records are joined. Joined records give a paper all their terms and the earliest of
/// their dates.
Corpus load_corpus(const Context& context, const Store& store, Month until = kEndOfTime,
                   Texts texts = Texts::kWithout, std::size_t min_papers = 1);

/// Returns the terms up to `until`, even of a study that is never loaded whole. Only the corpus of any other
/// has its papers.
CountedTerms load_terms(const Context& context, const Store& store, Month until = kEndOfTime);

/// Throws the `Untrained` that asks for a topic.
[[noreturn]] void fail_without_topic(const Store& store);

/// The papers by which a forecast from `cutoff` is judged: those up to `until`, but tagged and joined into
/// concepts with what was known by the cut-off. Each term of the cut-off keeps its key.
Corpus load_outcome(const Context& context, const Store& store, Month cutoff, Month until);

}  // namespace forelink
