#pragma once

#include <limits>

#include "study/store.h"
#include "terms/corpus.h"

namespace forelink {

inline constexpr Month kEndOfTime = std::numeric_limits<Month>::max();

/// The papers up to `until`. Records after it are never read, so they cannot affect a term's name or
/// which records are joined. Joined records give a paper all their terms and the earliest of their dates.
Corpus load_corpus(const Store& store, Month until = kEndOfTime, Texts texts = Texts::kWithout);

}  // namespace forelink
