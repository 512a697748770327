#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "forelink/forecast.h"
#include "graph/graph.h"
#include "terms/term_matcher.h"
#include "study/store.h"

namespace forelink {

/// Has the study remember its background, or with `kNoBackground` forget it.
void save_background(const Store& store, const std::filesystem::path& background);
/// Returns the background that was given, which the study then remembers if it can, or else the remembered one.
std::optional<std::filesystem::path> choose_background(const Context& context, const Store& store,
                                                       const std::optional<std::filesystem::path>& given);

/// The papers of a second, wider study up to a graph's cut-off. It keeps a list of papers for each term and
/// builds no links, since few pairs are ever looked up. The graph must outlive it.
class Background {
 public:
  Background(const Context& context, const std::filesystem::path& path, const Graph& graph,
             const std::string& relation);

  struct Shared {
    std::size_t papers = 0;
    std::optional<int> first_year;
  };
  /// Returns the background's papers with both terms, or nothing if it does not know one of the terms.
  [[nodiscard]] std::optional<Shared> shared(const Term& a, const Term& b) const;
  /// Whether they share as many papers as a link of the graph takes.
  [[nodiscard]] bool links(const Term& a, const Term& b) const;
  /// Whether it states the relation of this subject and object.
  [[nodiscard]] bool states(const Term& subject, const Term& object) const;
  /// Says how many of the graph's terms the background knows, and warns if they are under half.
  void report_coverage(const Context& context) const;

 private:
  /// Returns the term's papers, which are in `merged` if several terms of the background match it.
  [[nodiscard]] std::span<const std::uint32_t> papers_of(const Term& term,
                                                         std::vector<std::uint32_t>& merged) const;

  /// Fills the three members that come before the matcher, and returns the terms for it.
  const std::vector<Term>& load(const Context& context, const std::string& relation);

  std::string name_;
  const Graph* graph_;
  /// Its mentions are dropped once `term_papers_` is made from them.
  Corpus corpus_;
  SparsityPattern term_papers_;
  /// These are sorted.
  std::vector<Pair> stated_;
  TermMatcher matcher_;
  std::size_t known_terms_ = 0;
};

}  // namespace forelink
