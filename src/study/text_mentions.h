#pragma once

#include "forelink/context.h"
#include "study/store.h"
#include "terms/corpus.h"
#include "terms/tagging/dictionary.h"

namespace forelink {

/// Returns a dictionary with these terms, in this order, under every spelling that they have.
Dictionary dictionary_of(std::vector<Term> terms);

/// The terms of a corpus that its papers name in their titles and abstracts, though the corpus does not count
/// them. That concerns every paper where the terms are as given, and otherwise only those with too many
/// terms.
struct UncountedMentions {
  UncountedMentions(const Context& context, const Store& store, const Corpus& corpus);

  /// Each paper has a row that lists those terms, in ascending order.
  SparsityPattern terms;
};

}  // namespace forelink
