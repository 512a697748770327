#pragma once

#include "models/model.h"
#include "models/trp/weights.h"
#include "terms/text_space.h"

namespace forelink {

/// Packs a trained TRP for a study. Every term's embeddings are stored, so a query needs only the GRU.
/// The weights tell the recipes apart, since the forecast recipe has more features.
Matrices trp_matrices(const TrpWeights& weights, std::vector<Matrix> embeddings, const TextSpace& space,
                      Matrix calibration);

std::unique_ptr<Scorer> make_trp_scorer(const Context& context, const Graph& graph, Span horizon,
                                        Matrices matrices);

}  // namespace forelink
