#pragma once

#include <cstddef>

#include "compute/matrix.h"
#include "compute/walks.h"
#include "graph/graph.h"

namespace forelink {

// A term with few papers has few links to go by, so each term also borrows the links of others: of its
// lookalikes in the graph, and of its relatives in the vocabulary. The lists are those of `nearest_rows`.

/// `graph_vectors` are ordered by their singular values.
Matrix find_lookalikes(const Context& context, const Matrix& graph_vectors);

/// By `lineage_of` and by `descriptions`, the TF-IDF of the terms' texts.
Matrix find_relatives(const Context& context, const Graph& graph, const SparseMatrix& descriptions);
/// By the user's own vectors.
Matrix find_relatives(const Context& context, const Matrix& vectors);

/// The lists of the terms of `graph`, for those of an earlier one.
Matrix relatives_in(const Graph& earlier, const Graph& graph, const Matrix& relatives);

// K M + M K', where M is `links` and K holds each term's shares in its lenders.
ProductSum walk_of_lookalikes(const Matrix& lists, const std::shared_ptr<const SparseMatrix>& links);
ProductSum walk_of_relatives(const Matrix& lists, const std::shared_ptr<const SparseMatrix>& links);

}  // namespace forelink
