#pragma once

#include <ostream>
#include <vector>

#include "evaluate/paper/verdicts.h"

namespace forelink {

/// The t-SNE of up to 800 of the split's pairs, drawn uniformly.
std::vector<MappedPair> map_pairs(const Context& context, const SampledSplit& split,
                                  const InductiveScorer& model, const Verdicts& verdicts, std::uint64_t seed);

/// A TSV row for each of the split's pairs: its terms, label, score and embedding.
void write_embeddings(const Context& context, const SampledSplit& split, const InductiveScorer& model,
                      const Verdicts& verdicts, std::ostream& out);

}  // namespace forelink
