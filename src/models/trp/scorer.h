#pragma once

#include <span>
#include <vector>

#include "models/model.h"
#include "models/trp/weights.h"
#include "terms/text_space.h"

namespace forelink {

/// What a study keeps of a trained TRP. With every term's embeddings there, a query needs only the GRU.
Matrices trp_matrices(const TrpWeights& weights, std::span<const MatrixView> embeddings,
                      const TextSpace& space, Matrix calibration);

std::unique_ptr<Scorer> make_trp_scorer(const Context& context, const Graph& graph, Span horizon,
                                        Matrices matrices);

/// Each window's embeddings, followed by those of terms that have these features and no links in any window.
std::vector<Matrix> with_new_terms(const Context& context, const TrpWeights& weights,
                                   std::span<const MatrixView> embeddings, const Matrix& features);

std::vector<MatrixView> views_of(const std::vector<Matrix>& matrices);

}  // namespace forelink
