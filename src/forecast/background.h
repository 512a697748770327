#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "forelink/forecast.h"
#include "graph/graph.h"
#include "terms/term_matcher.h"

namespace forelink {

/// The papers of a second, wider study up to a graph's cut-off. It keeps a list of papers for each term and
/// builds no links, since few pairs are ever looked up. The graph must outlive it.
class Background {
 public:
  Background(const Context& context, const std::filesystem::path& path, const Graph& graph);

  struct Shared {
    std::size_t papers = 0;
    std::optional<int> first_year;
  };
  /// Returns the background's papers with both terms, or nothing if it does not know one of the terms.
  [[nodiscard]] std::optional<Shared> shared(const Term& a, const Term& b) const;
  /// Whether they share as many papers as a link of the graph takes.
  [[nodiscard]] bool links(const Term& a, const Term& b) const;
  /// Says how many of the graph's terms the background knows, and warns if they are under half.
  void report_coverage(const Context& context) const;

 private:
  /// Returns the term's papers, which are in `merged` if several terms of the background match it.
  [[nodiscard]] std::span<const std::uint32_t> papers_of(const Term& term,
                                                         std::vector<std::uint32_t>& merged) const;

  std::string name_;
  const Graph* graph_;
  /// Its mentions are dropped once `term_papers_` is made from them.
  Corpus corpus_;
  TermMatcher matcher_;
  SparsityPattern term_papers_;
  std::size_t known_terms_ = 0;
};

/// Keeps the background that was last used with one graph, until its file changes. Threads may share it.
class BackgroundCache {
 public:
  /// Returns null without a path.
  [[nodiscard]] std::shared_ptr<const Background> get(const Context& context,
                                                      const std::optional<std::filesystem::path>& path,
                                                      const Graph& graph) const;

 private:
  mutable std::mutex mutex_;
  mutable std::string key_;
  mutable std::shared_ptr<const Background> background_;
};

}  // namespace forelink
