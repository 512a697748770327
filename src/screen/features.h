#pragma once

#include <span>
#include <string>
#include <vector>

#include "compute/matrix.h"
#include "forelink/context.h"
#include "forelink/papers.h"

namespace forelink {

/// Each paper has a row of about length 1, and each column has a name. Neither depends on any label.
struct Features {
  SparseMatrix matrix;
  std::vector<std::string> names;
};

/// Computes TF-IDF over the words of the title and abstract, with each term as one more token. Words of the
/// title and terms count twice.
Features text_features(const Context& context, std::span<const PaperRecord> papers, bool with_terms);

/// Turns svmlight values into features. More than 500 columns are treated as words. Fewer are treated as
/// measurements in any unit, and each is expanded in a piecewise linear basis with knots at its octiles.
Features numeric_features(SparseMatrix values);

}  // namespace forelink
