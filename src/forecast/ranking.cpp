#include "forecast/ranking.h"

#include <algorithm>

#include "base/text.h"
#include "forecast/pruning.h"

namespace forelink {
namespace {

/// Only the likeliest pairs are sorted by surprise, since the most surprising of all have almost no chance.
constexpr std::size_t kLikelyPairs = 10'000;
constexpr std::size_t kLikelyPartners = 200;
constexpr std::uint64_t kMostExactPairs = 1'000'000'000;

/// The filters pass over many pairs, so they are given a pool well beyond the rows wanted.
std::size_t pool_size(std::size_t rows) {
  return std::clamp<std::size_t>(200 * rows, 20'000, std::max<std::size_t>(rows, 2'000'000));
}

/// Accepts pairs in order, but skips closely related terms and terms that already have their share of rows.
class Spreader {
 public:
  Spreader(const Graph& graph, const Query& query, PairFilter own)
      : filter(std::move(own)),
        ranking{{}, filter.omissions()},
        graph_(&graph),
        query_(&query),
        rows_(graph.size()) {}

  void offer(const ScoredPair& each) {
    const auto [a, b] = each.pair;
    std::optional<Filter> reason = Filter::kRepeats;
    if (filter.admits(each.pair)) reason = kinship(*query_, graph_->term(a), graph_->term(b));
    if (reason) return ranking.left_out.add(*reason, graph_->term(a), &graph_->term(b));
    ranking.pairs.push_back({each.score, filter.oriented(each.pair)});
    for (const TermId term : {a, b}) {
      if (++rows_[term] == kMostRowsPerTerm && query_->applies(Filter::kRepeats) && !filter.is_named(term))
        filter.exclude(term);
    }
  }

  PairFilter filter;
  Ranking ranking;

 private:
  const Graph* graph_;
  const Query* query_;
  std::vector<int> rows_;
};

}  // namespace

/// Returns the best `count` admitted candidates that rank below `after`.
std::vector<ScoredPair> Ranker::best_pairs(const Context& context, const Scorer& scorer,
                                           const PairFilter& filter, std::size_t count,
                                           const std::optional<ScoredPair>& after, bool prune,
                                           Shard shard) const {
  std::vector<TermId> rows;
  for (TermId id = 0; id < graph_->size(); ++id) {
    if (filter.admits(id)) rows.push_back(id);
  }
  const auto is_wanted = [&](const ScoredPair& each) {
    return filter.admits(each.pair) && (!after || order_(*after, each));
  };
  TopSearch search{"Ranking " + counted(graph_->candidate_count(), "pair"), rows, count, order_, is_wanted};
  if (prune) search.prune_below = pruning_threshold(context, *graph_, scorer, search);
  // Whole blocks are dealt out in turn, since the early ones cost the most and pruning goes by blocks.
  std::vector<TermId> own;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if ((k / kBlockRows) % shard.count == shard.number - 1) own.push_back(rows[k]);
  }
  search.rows = own;
  return scorer.top_pairs(context, *graph_, search);
}

void Ranker::sort_by_surprise(std::vector<ScoredPair>& pairs) const {
  std::ranges::stable_sort(pairs, std::greater(), [&](const ScoredPair& each) { return surprise(each); });
}

std::uint64_t Ranker::pairs_to_score(const Query& query) const {
  if (!query.terms.empty()) return query.terms.size() * graph_->size();
  const PairFilter filter(*graph_, flaws_, query);
  std::uint64_t pairs = 0;
  for (TermId id = 0; id < graph_->size(); ++id) pairs += filter.admits(id) ? graph_->size() - id - 1 : 0;
  return pairs;
}

Ranking Ranker::rank_partners(const Query& query, MatrixView scores) const {
  const PairFilter filter(*graph_, flaws_, query);
  std::vector<ScoredPair> pool;
  for (TermId partner = 0; partner < graph_->size(); ++partner) {
    if (!filter.admits(partner)) continue;
    ScoredPair best{kNoCandidate, {}};
    bool is_candidate = true;
    for (std::size_t row = 0; row < query.terms.size() && is_candidate; ++row) {
      is_candidate = scores(row, partner) > kNoCandidate;
      if (scores(row, partner) > best.score) best = {scores(row, partner), {query.terms[row], partner}};
    }
    if (is_candidate) pool.push_back(best);
  }
  // A heap, since few of the partners are ever looked at.
  const auto is_worse = [&](const ScoredPair& x, const ScoredPair& y) { return order_(y, x); };
  std::ranges::make_heap(pool, is_worse);
  const std::size_t wanted = query.sort == Sort::kSurprise ? std::max(query.top, kLikelyPartners) : query.top;
  Ranking ranking{{}, filter.omissions()};
  for (; !pool.empty() && ranking.pairs.size() < wanted; pool.pop_back()) {
    std::ranges::pop_heap(pool, is_worse);
    const TermId partner = pool.back().pair.b;
    const bool is_kin = !filter.is_named(partner) && std::ranges::any_of(query.terms, [&](TermId term) {
      const auto reason = kinship(query, graph_->term(term), graph_->term(partner));
      if (reason) ranking.left_out.add(*reason, graph_->term(term), &graph_->term(partner));
      return reason.has_value();
    });
    if (!is_kin) ranking.pairs.push_back(pool.back());
  }
  if (query.sort == Sort::kSurprise) sort_by_surprise(ranking.pairs);
  ranking.pairs.resize(std::min(ranking.pairs.size(), query.top));
  return ranking;
}

bool Ranker::prunes(const Scorer& scorer, const Query& query) const {
  return scorer.has_rough_score() && query.terms.empty() &&
         query.prune.value_or(graph_->candidate_count() > kMostExactPairs);
}

std::size_t Ranker::pool_for(const Query& query, std::size_t chosen) const {
  const auto top = static_cast<std::size_t>(std::min<std::uint64_t>(query.top, graph_->candidate_count()));
  if (query.sort == Sort::kSurprise) return std::max(kLikelyPairs, top);
  return query.rank == Rank::kUseful ? pool_size(top - chosen) : top;
}

std::vector<ScoredPair> Ranker::sweep_shard(const Context& context, const Scorer& scorer, const Query& query,
                                            Shard shard) const {
  return best_pairs(context, scorer, PairFilter(*graph_, flaws_, query), pool_for(query, 0), {},
                    prunes(scorer, query), shard);
}

Ranking Ranker::rank(const Context& context, const Scorer& scorer, const Query& query,
                     std::optional<std::vector<ScoredPair>> swept) const {
  if (!query.terms.empty())
    return rank_partners(query, score_rows(context, *graph_, scorer, query.terms).view());
  const auto top = static_cast<std::size_t>(std::min<std::uint64_t>(query.top, graph_->candidate_count()));
  Spreader spreader(*graph_, query, PairFilter(*graph_, flaws_, query));
  const auto& chosen = spreader.ranking.pairs;
  // If a pool runs out, the next sweep goes on below it, and without the terms that have no rows left.
  std::optional<ScoredPair> last;
  for (bool more = true; more && chosen.size() < top;) {
    const std::size_t wanted = pool_for(query, chosen.size());
    std::vector<ScoredPair> pool;
    if (swept && !last) {
      pool.resize(std::min(wanted, swept->size()));
      std::ranges::partial_sort_copy(*swept, pool, order_);
    } else {
      pool = best_pairs(context, scorer, spreader.filter, wanted, last, prunes(scorer, query));
    }
    more = pool.size() == wanted && query.sort != Sort::kSurprise;
    if (more) last = pool.back();
    if (query.sort == Sort::kSurprise) sort_by_surprise(pool);
    for (std::size_t k = 0; k < pool.size() && chosen.size() < top; ++k) spreader.offer(pool[k]);
  }
  return std::move(spreader.ranking);
}

}  // namespace forelink
