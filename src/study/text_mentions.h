#pragma once

#include "forelink/context.h"
#include "study/store.h"
#include "terms/corpus.h"
#include "terms/tagging/dictionary.h"

namespace forelink {

/// Returns a dictionary with these terms, in this order, under every spelling that they have.
Dictionary dictionary_of(std::vector<Term> terms);

/// Lists for each paper, in ascending order, the terms of the corpus that its title and abstract name, though
/// the corpus does not count them. That concerns every paper where the terms are as given, and otherwise only
/// those with too many terms.
SparsityPattern uncounted_mentions(const Context& context, const Store& store, const Corpus& corpus);

}  // namespace forelink
