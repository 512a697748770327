#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "graph/graph.h"

namespace forelink {

/// Finds links that exist one level down in the vocabulary's tree. Indexers give a paper only the narrowest
/// heading, so a paper on ibuprofen and knee osteoarthritis implies a link of ibuprofen and osteoarthritis.
/// The graph must outlive it.
class Subtypes {
 public:
  explicit Subtypes(const Graph& graph);

  /// Whether the terms, or any that lie below them, are linked. A term that lies below both counts as a link
  /// if it has enough papers to make one.
  [[nodiscard]] bool imply_link(Pair pair) const;
  /// The same for a term that is not in the graph.
  [[nodiscard]] bool imply_link(const Term& outsider, TermId other) const;

 private:
  using Place = std::pair<std::string, std::uint32_t>;

  /// Returns the terms at or below the term's places, in ascending order. Those without links are numbered
  /// after the graph's.
  [[nodiscard]] std::vector<std::uint32_t> members_of(const Term& term) const;
  [[nodiscard]] bool are_linked(std::span<const std::uint32_t> first,
                                std::span<const std::uint32_t> second) const;

  const Graph* graph_;
  /// Each tree number with its term, sorted.
  std::vector<Place> places_;
  /// Each term of the graph has a row that lists its members.
  SparsityPattern members_;
};

}  // namespace forelink
