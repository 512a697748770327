#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "terms/tagging/gene_index.h"

namespace forelink {

/// Words of a text that some genes are spelled as.
struct GeneSpot {
  /// The first token, and the one after the last.
  std::size_t first = 0;
  std::size_t end = 0;
  /// The first of the index's spellings with the words' key.
  const GeneIndex::Spelling* spelling = nullptr;
  /// The words as written. For the "2" of "BRCA1/2" they are those of the gene before.
  std::string_view written;
};

/// Fills `spots` with the longest spellings in the text, in order and without overlap. Whether they mean
/// genes is for `GeneJudge` to say.
void spot_genes(const GeneIndex& index, std::string_view text, std::span<const Token> tokens,
                std::vector<GeneSpot>& spots);

}  // namespace forelink
