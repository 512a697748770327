#include "evaluate/strict/new_term_test.h"

#include <algorithm>

#include "base/parallel.h"
#include "evaluate/strict/precision.h"
#include "forecast/new_terms.h"
#include "forelink/error.h"

namespace forelink {

NewTermTest::NewTermTest(const Ranker& ranker, const Graph& later, Query query)
    : ranker_(&ranker), query_(std::move(query)) {
  constexpr std::size_t kMostTerms = 200;
  std::vector<std::optional<TermId>> earlier_ids;
  std::vector<TermId> arrived;
  for (TermId term = 0; term < later.size(); ++term) {
    if (!earlier_ids.emplace_back(ranker.graph().find(later.key(term)))) arrived.push_back(term);
  }
  for (const TermId id : sample_of_described(later, std::move(arrived), kMostTerms)) {
    const Term& whole = later.term(id);
    Term& term = terms_.emplace_back();
    std::tie(term.name, term.description, term.vector) =
        std::tie(whole.name, whole.description, whole.vector);
    auto& partners = partners_.emplace_back();
    for (const TermId partner : later.links().row(id)) {
      if (const auto known = earlier_ids[partner]) partners.push_back(*known);
    }
    std::ranges::sort(partners);
  }
}

std::optional<double> NewTermTest::Count::precision() const {
  if (listed == 0) return std::nullopt;
  return static_cast<double>(came_true) / static_cast<double>(listed);
}

NewTermTest::Count NewTermTest::count(const Context& context,
                                      const std::function<std::vector<float>(std::size_t)>& scores_of) const {
  const PairFilter filter(ranker_->graph(), ranker_->flaws(), query_);
  std::vector<std::vector<TermId>> lists(size());
  parallel_for(context, size(), [&](std::size_t k, std::size_t) {
    lists[k] = best_partners(*ranker_, query_, filter, terms_[k], scores_of(k), kPartnersPerTerm);
  });
  Count total;
  for (std::size_t k = 0; k < size(); ++k) {
    total.listed += lists[k].size();
    for (const TermId partner : lists[k])
      total.came_true += std::ranges::binary_search(partners_[k], partner) ? 1 : 0;
  }
  return total;
}

NewTermTest::Count NewTermTest::by_popularity(const Context& context) const {
  std::vector<float> degrees(ranker_->graph().size());
  for (TermId term = 0; term < degrees.size(); ++term)
    degrees[term] = static_cast<float>(ranker_->graph().degree(term));
  return count(context, [&](std::size_t) { return degrees; });
}

NewTermTest::Count NewTermTest::by_placer(const Context& context, const Placer& placer) const {
  return count(context, [&](std::size_t k) { return placer.place(terms_[k]).scores; });
}

NewTermTest::Count NewTermTest::by_model(const Context& context, Scorer& scorer, Span horizon) const {
  if (terms_.empty()) return {};
  const Graph& graph = ranker_->graph();
  if (scorer.inductive() == nullptr) return by_placer(context, Placer(context, graph, horizon));
  scorer.inductive()->place_terms(context, terms_);
  std::vector<Pair> pairs;
  for (TermId added = 0; added < size(); ++added) {
    for (TermId partner = 0; partner < graph.size(); ++partner)
      pairs.push_back({partner, graph.size() + added});
  }
  const auto scores = scorer.score_pairs(context, pairs);
  return count(context, [&](std::size_t k) {
    const auto row = std::span(scores).subspan(k * graph.size(), graph.size());
    return std::vector(row.begin(), row.end());
  });
}

std::optional<NewTermRecord> new_term_record(const Context& context, const Forecaster& forecaster,
                                             const PredictOptions& options) {
  if (!forecaster.placer) return std::nullopt;
  const ModelInfo& model = forecaster.model.info;
  try {
    const PastPlacer& past = forecaster.past_placer.get(context, forecaster.graph, model);
    Query query{options};
    if (kinds_in(past.graph) != kinds_in(forecaster.graph)) query.types.clear();
    const NewTermTest test(past.ranker, forecaster.graph, query);
    const auto [listed, came_true] = test.by_placer(context, past.placer);
    if (listed == 0) return std::nullopt;
    return NewTermRecord{past.graph.cutoff(), model.horizon,
                         test.size(),         listed,
                         came_true,           test.by_popularity(context).came_true};
  } catch (const ShortHistory&) {
    return std::nullopt;
  }
}

}  // namespace forelink
