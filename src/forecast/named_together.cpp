#include "forecast/named_together.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "study/stored_vocabulary.h"
#include "study/text_mentions.h"

namespace forelink {

const SparsityPattern& uncounted_mentions_of(const Context& context, const Store& store,
                                             const Forecaster& forecaster) {
  return *forecaster.uncounted_mentions.made_by([&] {
    return std::make_unique<SparsityPattern>(forecaster.graph.cache().get(
        "uncounted", [&] { return uncounted_mentions(context, store, forecaster.corpus); }));
  });
}

std::optional<std::string> describe_named_together(const Context& context, const Store& store,
                                                   const Forecaster& forecaster,
                                                   std::span<const ScoredPair> rows) {
  constexpr std::size_t kShown = 3;
  const Corpus& corpus = forecaster.corpus;
  const Graph& graph = forecaster.graph;
  if (!corpus.is_tagged || corpus.is_view() || corpus.min_papers > 1 ||
      !forecaster.model.info.relation.empty())
    return std::nullopt;
  const auto is_tagged = [&](TermId id) {
    return !graph.term(id).tree_numbers.empty() || graph.term(id).id.starts_with("NCBIGene:");
  };
  std::vector<Pair> doubted;
  for (const auto [a, b] : rows | std::views::transform(&ScoredPair::pair)) {
    if (std::max(a, b) < graph.size() && !(is_tagged(a) && is_tagged(b))) doubted.push_back({a, b});
  }
  if (doubted.empty() || vocabulary_size(store) == 0) return std::nullopt;

  const SparsityPattern& uncounted = uncounted_mentions_of(context, store, forecaster);
  const SparsityPattern named_in = transpose(uncounted, corpus.terms.size());
  const auto is_named_with = [&](TermId id, TermId other) {
    const std::uint32_t term = graph.corpus_term(other);
    return std::ranges::any_of(named_in.row(graph.corpus_term(id)), [&](std::uint32_t paper) {
      return std::ranges::binary_search(uncounted.row(paper), term) ||
             std::ranges::binary_search(corpus.mentions.row(paper), term);
    });
  };
  std::erase_if(doubted,
                [&](Pair pair) { return !is_named_with(pair.a, pair.b) && !is_named_with(pair.b, pair.a); });
  if (doubted.empty()) return std::nullopt;
  std::vector<std::string> shown;
  for (const auto [a, b] : std::span(doubted).first(std::min(kShown, doubted.size())))
    shown.push_back(graph.term(a).name + " ~ " + graph.term(b).name);
  return fmt::format(
      "a paper already names both terms of {}: {}{} That is no link, since a keyword that the vocabulary "
      "lacks "
      "counts only as a paper's own. A pair's explanation quotes the paper.",
      counted(doubted.size(), "row"), join(shown, "; "), doubted.size() > kShown ? "; ..." : ".");
}

}  // namespace forelink
