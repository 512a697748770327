#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/lazy.h"
#include "forelink/forecast.h"
#include "graph/graph.h"
#include "study/index/literature.h"
#include "study/store.h"
#include "terms/term_matcher.h"

namespace forelink {

/// Has the study remember its background, or with `kNoBackground` forget it.
void save_background(const Store& store, const std::filesystem::path& background);
/// Returns the background that was given, which the study then remembers if it can, or else the remembered
/// one.
std::optional<std::filesystem::path> choose_background(const Context& context, const Store& store,
                                                       const std::optional<std::filesystem::path>& given);

/// The papers of a second, wider study up to a graph's cut-off. It keeps a list of papers for each term, or
/// maps those of a vast study, and builds no links, since few pairs are ever looked up. The graph must
/// outlive it.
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

  /// The day up to which it has all of PubMed, if it has.
  [[nodiscard]] std::optional<int> pubmed_day() const { return pubmed_day_; }

 private:
  struct Names {
    explicit Names(std::vector<Term> all) : terms(std::move(all)), matcher(terms) {}

    std::vector<Term> terms;
    TermMatcher matcher;
  };

  void load_papers(const Context& context, const Store& store, const std::string& relation);
  void map_papers(const Context& context, const Store& store, const std::string& relation);
  [[nodiscard]] const TermMatcher& matcher() const;
  /// Returns the background's terms that mean the same.
  [[nodiscard]] std::vector<std::uint32_t> matches_of(const Term& term) const;
  [[nodiscard]] bool has_papers(std::span<const std::uint32_t> terms) const;
  /// Calls `visit(first, second, month_of)` with both sides' papers in each part of the study.
  template <typename Visit>
  void visit_parts(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b, Visit visit) const;

  std::string name_;
  const Graph* graph_;
  std::optional<int> pubmed_day_;
  std::size_t papers_ = 0;
  /// A vast study has this, and any other the next two.
  std::optional<Literature> literature_;
  /// Its mentions are dropped once `term_papers_` is made from them.
  Corpus corpus_;
  SparsityPattern term_papers_;
  /// These are sorted.
  std::vector<Pair> stated_;
  /// Each term of the graph's corpus has a row of its matches, so that most queries need no names.
  SparsityPattern matches_;
  Lazy<Names> names_;
  std::size_t known_terms_ = 0;
};

}  // namespace forelink
