#pragma once

#include "graph/graph.h"
#include "models/walk/walks.h"

namespace forelink {

// A term with few papers has few links to go by, so each term also borrows the links of others: of its
// lookalikes in the graph, and of its relatives in the vocabulary. The lists are those of `nearest_rows`.

/// `graph_vectors` are ordered by their singular values.
Matrix find_lookalikes(const Context& context, const Matrix& graph_vectors);

/// Compares terms by `lineage_of` and by `descriptions`, the TF-IDF of the terms' texts.
Matrix find_relatives(const Context& context, const Graph& graph, const SparseMatrix& descriptions);
Matrix find_relatives(const Context& context, const Matrix& vectors);

/// Renumbers the lists of `graph` for an earlier graph, and drops the terms that it lacks.
Matrix relatives_in(const Graph& earlier, const Graph& graph, const Matrix& relatives);

/// Returns K M + M K' for both lists, where M is `links` and a row of K weighs one term's similar terms.
std::array<ProductSum, kProductSums> borrowed_walks(const Matrix& lookalikes, const Matrix& relatives,
                                                    const std::shared_ptr<const SparseMatrix>& links);

}  // namespace forelink
