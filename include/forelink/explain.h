#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "forelink/forecast.h"

namespace forelink {

struct ExplainOptions : ModelChoice {
  std::size_t bridges = 5;
  /// For each side of a bridge.
  std::size_t papers = 3;
  /// The rank among all candidates takes one pass over them, which a `Forecaster` then remembers.
  bool with_rank = true;
};

/// A paper that has two terms.
struct CitedPaper {
  int year = 0;
  std::string pmid;
  std::string doi;
  /// At PubMed or by its DOI; empty if it has neither.
  std::string url;
  std::string title;
  /// One that names both terms, or else one for each. Empty if its text names neither.
  std::string sentence;
  /// The bytes of the sentence that name them.
  std::vector<std::pair<std::size_t, std::size_t>> marks;
  /// By the MeSH qualifiers of the two terms.
  bool as_therapy = false;
  bool as_harm = false;
};

/// The papers that two terms share.
struct Evidence {
  std::size_t papers = 0;
  int first_year = 0;
  int last_year = 0;
  /// How many of the latest 200 have qualifiers at all, and how many those of therapy and of harm.
  std::size_t with_qualifiers = 0;
  std::size_t as_therapy = 0;
  std::size_t as_harm = 0;
  /// The first, and then those that say the most about the two.
  std::vector<CitedPaper> cited;
};

struct TermSummary {
  std::string name;
  std::string id;
  std::vector<std::string> kinds;
  std::string description;
  std::size_t papers = 0;
  std::size_t links = 0;
  std::map<int, std::size_t> papers_by_year;
};

struct Bridge {
  TermSummary term;
  /// Large if both links are stronger than the terms' popularity explains.
  double specificity = 0;
  Evidence with_a;
  Evidence with_b;
};

/// One kind of evidence, and the factor by which it changes the odds of an ordinary pair.
struct Driver {
  std::string name;
  double factor = 1;
};

struct Explanation {
  ModelInfo model;
  /// Its rank is among all candidates, with nothing filtered.
  Hypothesis hypothesis;
  /// False beyond the top 100,000, where it is estimated.
  bool rank_is_exact = true;
  std::uint64_t candidates = 0;
  /// Of b among the candidates of a, and their number.
  std::size_t rank_for_a = 0;
  std::size_t candidates_for_a = 0;
  TermSummary a;
  TermSummary b;
  /// The pair's own papers, if it has any.
  Evidence together;
  std::size_t all_bridges = 0;
  std::vector<Bridge> bridges;
  /// The strongest first.
  std::vector<Driver> drivers;
  bool looks_back = false;
};

/// How the same query fared one horizon earlier, for terms that then had about as many papers.
struct TermRecord {
  /// The papers of the term, or of the group.
  std::size_t papers = 0;
  Month until = 0;
  Span horizon;
  std::size_t terms = 0;
  std::size_t fewest_papers = 0;
  std::size_t most_papers = 0;
  std::size_t listed = 0;
  std::size_t came_true = 0;
  /// Whether the model ranked them, or the untrained walk in its place.
  bool by_model = false;
};

/// A term that fits what is being typed.
struct Completion {
  std::string name;
  std::string id;
  /// The synonym that fits, if the name does not.
  std::string synonym;
  std::size_t papers = 0;
};

/// A pair that the user has put aside.
struct SavedPair {
  std::string term_a;
  std::string term_b;
  std::string note;
};

}  // namespace forelink
