#pragma once

#include <span>
#include <vector>

#include "study/spellings.h"
#include "terms/corpus.h"

namespace forelink {

/// What a study's papers name, in the order in which they were read.
struct PaperSpellings {
  std::vector<StoredSpelling> spellings;
  /// Papers by the ids of their own terms.
  Pattern given;
  /// Papers by packed `Tag`s, or no rows at all.
  Pattern tags;
  /// For each paper that has a row of tags, whether it may teach how words are used.
  std::vector<bool> teaches;
};

/// Joins spellings into terms, leaves out everyday words and the stop list, and fills in the corpus's terms.
/// Returns papers by term numbers, each row in no order and perhaps with repeats.
Pattern number_terms(const Store& store, PaperSpellings papers, Corpus& corpus);

}  // namespace forelink
