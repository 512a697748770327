#pragma once

#include "forecast/targets/relation.h"
#include "forelink/explain.h"

namespace forelink {

/// Puts the terms in the order in which the relation can be forecast of them. Throws if there is none.
Pair subject_and_object(const Context& context, const Relation& relation, Pair terms);

/// Adds the pair's own papers and statements, and the paths of statements that lead from one term to the
/// other.
void add_statements(const Context& context, const Store& store, const Relation& relation, Pair terms,
                    const ExplainOptions& options, Explanation& out);

}  // namespace forelink
