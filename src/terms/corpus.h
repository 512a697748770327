#pragma once

#include <string>
#include <vector>

#include "compute/matrix.h"
#include "forelink/dates.h"
#include "terms/term.h"

namespace forelink {

/// Titles and abstracts are loaded only for a model that reads them.
enum class Texts : std::uint8_t { kWithout, kWith };

/// The papers of a study up to a date, each once, in a form that does not depend on the order in which
/// they were read or on any later paper.
struct Corpus {
  /// What identifies each term across dates, ascending. Its name may change with the papers' spelling.
  std::vector<std::string> keys;
  std::vector<Term> terms;
  /// Of each paper, ascending.
  std::vector<Month> months;
  /// Papers by terms. The row of a paper with too many terms is empty.
  Pattern mentions;
  /// Each paper's title and abstract, or nothing at all.
  std::vector<std::string> texts;

  std::size_t papers_with_month = 0;
  std::size_t papers_without_terms = 0;
  std::size_t papers_over_max_terms = 0;
  std::size_t records_merged = 0;
  std::size_t records_left_out = 0;
};

}  // namespace forelink
