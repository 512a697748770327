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

/// Whether the lists can be those of so many terms.
bool are_lenders(const Matrix& lists, std::size_t terms);

/// Both kinds of lender, with weights that add up to 1 for each term.
std::vector<Lenders> lenders_of(const Matrix& lookalikes, const Matrix& relatives);

}  // namespace forelink
