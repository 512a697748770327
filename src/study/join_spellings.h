#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "study/spellings.h"
#include "terms/concepts.h"
#include "terms/corpus.h"

namespace forelink {

/// How the papers use a spelling.
struct SpellingUse {
  /// Whether it is some paper's own term.
  bool is_given = false;
  std::optional<Certainty> surest_tag;
  /// The rest is counted over the papers up to the cut-off.
  bool is_known = false;
  std::size_t given_papers = 0;
  std::size_t tagged_papers = 0;
};

struct JoinedSpellings {
  /// The term of each spelling that is in use.
  std::vector<std::uint32_t> terms;
  /// The sense of each symbol, whose `leader` is a term.
  std::vector<SymbolSense> senses;
};

/// Fills in the corpus's keys and terms, with one term for each concept. Spellings are indexed by id.
JoinedSpellings join_into_terms(const Store& store, std::span<const StoredSpelling> spellings,
                                std::span<const SpellingUse> uses, std::span<const SymbolUse> symbols,
                                Corpus& corpus);

}  // namespace forelink
