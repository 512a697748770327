#include "evaluate/strict/new_term_test.h"

#include <algorithm>

#include "base/parallel.h"
#include "evaluate/strict/precision.h"
#include "forecast/ranking.h"

namespace forelink {

NewTermTest::NewTermTest(const Target& earlier, const Graph& later, const PredictOptions& options)
    : graph_(&earlier.graph()) {
  constexpr std::size_t kMostTerms = 200;
  std::vector<std::optional<TermId>> earlier_ids;
  std::vector<TermId> arrived;
  for (TermId term = 0; term < later.size(); ++term) {
    if (!earlier_ids.emplace_back(graph_->find(later.key(term)))) arrived.push_back(term);
  }
  for (const TermId id : sample_of_described(later, std::move(arrived), kMostTerms)) {
    for (const TermId partner : later.links().row(id)) {
      if (const auto known = earlier_ids[partner])
        outcome_.new_links.push_back({*known, graph_->size() + static_cast<TermId>(size())});
    }
    const Term& whole = later.term(id);
    Term& term = terms_.emplace_back();
    std::tie(term.name, term.description, term.vector) =
        std::tie(whole.name, whole.description, whole.vector);
  }
  std::ranges::sort(outcome_.new_links);
  target_ = std::make_unique<NewTerms>(*graph_, earlier.horizon(), terms_);
  std::tie(query_.types, query_.rank, query_.keep) = std::tie(options.types, options.rank, options.keep);
  query_.keep.insert(Filter::kCrowd);
  query_.top = kPartnersPerTerm;
}

Verdict NewTermTest::test(const Context& context,
                          const std::function<std::vector<float>(std::size_t)>& scores_of) const {
  std::vector<Verdict> verdicts(size());
  parallel_for(context, size(), [&](std::size_t k, std::size_t) {
    auto row = scores_of(k);
    row.resize(target_->size(), kNoCandidate);
    Query query = query_;
    query.terms = {graph_->size() + static_cast<TermId>(k)};
    verdicts[k] = judge(
        rank({}, FunctionScores(*target_, RankOrder(std::nullopt), scores_in(row)), query).pairs, outcome_);
  });
  return sum_of(verdicts);
}

Verdict NewTermTest::by_popularity(const Context& context) const {
  std::vector<float> degrees(graph_->size());
  for (TermId term = 0; term < degrees.size(); ++term)
    degrees[term] = static_cast<float>(graph_->degree(term));
  return test(context, [&](std::size_t) { return degrees; });
}

Verdict NewTermTest::by_placer(const Context& context) const {
  if (terms_.empty()) return {};
  const Placer placer(context, *graph_, target_->horizon());
  return test(context, [&](std::size_t k) { return placer.place(terms_[k]).scores; });
}

Verdict NewTermTest::by_model(const Context& context, Scorer& scorer) const {
  if (terms_.empty() || scorer.inductive() == nullptr) return by_placer(context);
  const TermId known = graph_->size();
  scorer.inductive()->place_terms(context, terms_);
  std::vector<Pair> pairs;
  for (TermId added = known; added < target_->size(); ++added) {
    for (TermId partner = 0; partner < known; ++partner) pairs.push_back({partner, added});
  }
  const auto scores = scorer.score_pairs(context, pairs);
  return test(context, [&](std::size_t k) {
    const auto row = std::span(scores).subspan(k * known, known);
    return std::vector(row.begin(), row.end());
  });
}

}  // namespace forelink
