#pragma once

#include <span>
#include <string>
#include <vector>

#include "compute/matrix.h"
#include "forelink/context.h"
#include "forelink/papers.h"

namespace forelink {

/// A row of about length 1 for each paper, and a name for each column. Neither depends on any label.
struct Features {
  SparseMatrix matrix;
  std::vector<std::string> names;
};

/// TF-IDF of the words of the title and abstract, and of the terms whole. The title's words and the terms
/// count twice.
Features text_features(const Context& context, std::span<const PaperRecord> papers, bool with_terms);

/// From svmlight's values, whose columns are their indices. Over 500 columns are taken for words. Fewer are
/// taken for measurements in any unit, and each is spread over a piecewise linear basis with knots at its
/// octiles.
Features numeric_features(SparseMatrix values);

}  // namespace forelink
