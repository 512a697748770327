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
  /// If there are any, each entry of the matrix has its own index into `names`, or `kNameless`. A column is
  /// then a stem, which each paper spells in its own way.
  std::vector<std::uint32_t> spellings = {};
};

inline constexpr std::uint32_t kNameless = UINT32_MAX;

/// Returns what adds most to a row's score, the strongest first.
std::vector<std::string> driving_words(const Features& features, std::span<const float> weights,
                                       std::size_t row);

/// Throws if no row has a feature, and warns of the rows that have none.
void check_features(const Context& context, const Features& features);

/// Computes TF-IDF over the words of the title and abstract, with each term as one more token. Words of the
/// title and terms count twice.
Features text_features(const Context& context, std::span<const PaperRecord> papers, bool with_terms);

/// Turns svmlight values into features. More than 500 columns are treated as words. Fewer are treated as
/// measurements in any unit, and each is expanded in a piecewise linear basis with knots at its octiles.
Features numeric_features(SparseMatrix values);

}  // namespace forelink
