#pragma once

#include <cstdint>
#include <vector>

#include "models/placement/likeness.h"

namespace forelink {

/// The ways in which a new term comes by a link. docs/new-terms.md gives the idea.
enum LinkSource : std::uint8_t {
  kPopularTerms,
  kLinksOfSimilarTerms,
  kPapersOfSimilarTerms,
  kLinksOfThosePartners,
  kSimilarTerms,
  kNamedTerms,
  kLinkSources,
};

/// A graph's papers and links up to a month, from which a new term borrows. The graph must outlive it.
class LinkSources {
 public:
  /// A paper's weight halves with each horizon of its age.
  LinkSources(const Context& context, const Graph& graph, Month until, Span horizon);

  /// Returns a row for each `LinkSource`, which says how strongly it points to each term of the graph.
  /// The comparison must be as of the same month.
  [[nodiscard]] Matrix strengths(const Comparison& comparison) const;

 private:
  /// Adds the mean of these terms' link profiles, with these weights, to `sums`.
  void add_profiles(std::span<const TermId> terms, std::span<const float> weights,
                    std::span<float> sums) const;
  void add_papers(std::span<const TermId> terms, std::span<const float> similarities,
                  std::span<float> sums) const;

  const Graph* graph_;
  /// The weight of each paper up to the month.
  std::vector<float> recency_;
  /// Each term's share of the weighted mentions.
  std::vector<float> popularity_;
  /// The root of each term's share of the weighted papers.
  std::vector<float> visibility_;
  std::vector<float> degrees_;
  /// For each link, the root of its weighted papers. The values of one term have length 1.
  std::vector<float> profiles_;
};

}  // namespace forelink
