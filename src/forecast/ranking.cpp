#include "forecast/ranking.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forecast/pubmed_filter.h"
#include "forecast/stories.h"
#include "forecast/targets/link_scores.h"
#include "models/baselines.h"
#include "models/listed_scores.h"

namespace forelink {
namespace {

/// A useful ranking shows no term more often than this, unless the user named it.
constexpr int kMostRowsPerTerm = 3;
/// Only the likeliest pairs are sorted by surprise, since the most surprising of all have almost no chance.
constexpr std::size_t kLikelyPairs = 10'000;
constexpr std::size_t kLikelyPartners = 200;
/// A longer useful list digs so deep that it would come upon pairs that a guided search without filters
/// missed.
constexpr std::size_t kMostRowsFromGuided = 100;

/// Takes a term out of the query's filter once it has its share of rows, so that later searches skip it.
class Repeats : public RowFilter {
 public:
  Repeats(const Graph& graph, PairFilter& filter) : filter_(&filter), rows_(graph.size()) {}

  std::optional<Filter> refusal(Pair pair) override {
    return filter_->admits(pair.a) && filter_->admits(pair.b) ? std::nullopt
                                                              : std::optional(Filter::kRepeats);
  }
  void accept(Pair pair) override {
    for (const TermId term : {pair.a, pair.b}) {
      if (term < rows_.size() && !filter_->is_named(term) && ++rows_[term] == kMostRowsPerTerm)
        filter_->exclude(term);
    }
  }

 private:
  PairFilter* filter_;
  std::vector<int> rows_;
};

/// Refuses a pair for what it is, whatever the other rows: for its terms, the background or the user's mark.
class Flaws : public RowFilter {
 public:
  Flaws(const Context& context, const Target& target, const Query& query)
      : target_(&target),
        query_(&query),
        background_(query.applies(Filter::kBackground) ? target.background(context, query.background)
                                                       : nullptr) {}

  std::optional<Filter> refusal(Pair pair) override {
    if (const auto flaw = target_->flaw(*query_, pair)) return flaw;
    if (background_ && target_->is_known_in(*background_, pair)) return Filter::kBackground;
    const auto mark = query_->marks.find(target_->key_of(pair));
    return mark != query_->marks.end() ? std::optional(mark->second) : std::nullopt;
  }

 private:
  const Target* target_;
  const Query* query_;
  std::shared_ptr<const Background> background_;
};

PairFilter filter_of(const Target& target, const Query& query) {
  return {target.graph(), target.flaws(), query, target.size() - target.graph().size()};
}

/// Returns how many pairs a search keeps, when `chosen` rows have already been accepted.
std::size_t pool_size(const Target& target, const Query& query, std::size_t chosen) {
  const auto top = static_cast<std::size_t>(
      std::min<std::uint64_t>(query.top, std::uint64_t{target.size()} * target.size()));
  if (query.sort == Sort::kSurprise)
    return std::max(query.terms.empty() ? kLikelyPairs : kLikelyPartners, top);
  if (query.rank == Rank::kLikely) return top;
  // The filters pass over many pairs, so they are given a pool well beyond the rows wanted.
  return std::clamp<std::size_t>(200 * (top - chosen), 20'000,
                                 std::max<std::size_t>(top - chosen, 2'000'000));
}

/// Puts pairs to the query's filters, from the best on, until it has its rows.
class RowChooser {
 public:
  RowChooser(const Context& context, const TargetScores& scores, const Query& query)
      : filter(filter_of(scores.target(), query)),
        ranking{{}, filter.omissions()},
        scores_(&scores),
        target_(&scores.target()),
        query_(&query) {
    if (query.applies(Filter::kRepeats))
      chain_.push_back(std::make_unique<Repeats>(target_->graph(), filter));
    if (query.rank == Rank::kUseful)
      flaws_ = chain_.emplace_back(std::make_unique<Flaws>(context, *target_, query)).get();
    // The rows of a field all tell the story of its topic.
    if (query.applies(Filter::kCrowd) && !query.keeps_to_field())
      chain_.push_back(std::make_unique<Stories>(*target_, query, filter));
    // It comes last, since it may spend a request on each pair that it sees.
    if (query.answers != nullptr) chain_.push_back(std::make_unique<PubmedFilter>(*target_, query, filter));
    if (query.applies(Filter::kCrowd) || query.sort == Sort::kSurprise) target_->prepare(context);
  }
  RowChooser(const RowChooser&) = delete;
  RowChooser& operator=(const RowChooser&) = delete;

  [[nodiscard]] bool is_full() const {
    return ranking.pairs.size() >= query_->top || std::ranges::any_of(chain_, &RowFilter::is_spent);
  }

  /// The pool is in no order, and has only pairs that the filter admitted.
  void choose_from(std::vector<ScoredPair> pool) {
    // A heap, since few of the pairs are ever looked at.
    const auto is_worse = [&](const ScoredPair& x, const ScoredPair& y) { return scores_->order()(y, x); };
    std::ranges::make_heap(pool, is_worse);
    const std::size_t reordered = query_->sort == Sort::kSurprise ? pool_size(*target_, *query_, 0) : 0;
    std::vector<std::pair<double, ScoredPair>> likeliest;
    for (; !pool.empty() && !is_full() && (reordered == 0 || likeliest.size() < reordered); pool.pop_back()) {
      std::ranges::pop_heap(pool, is_worse);
      ScoredPair& next = pool.back();
      if (!target_->is_directed() && filter.admits(next.pair)) next.pair = filter.oriented(next.pair);
      if (!goes_with_all(next.pair)) continue;
      if (reordered == 0) {
        offer(next);
      } else {
        likeliest.emplace_back(probability_of(next.score) / target_->by_popularity(next.pair).value_or(1),
                               next);
      }
    }
    std::ranges::stable_sort(likeliest, std::greater(), &std::pair<double, ScoredPair>::first);
    for (std::size_t k = 0; k < likeliest.size() && !is_full(); ++k) offer(likeliest[k].second);
  }

  PairFilter filter;
  Ranking ranking;

 private:
  bool passes(RowFilter& each, Pair pair) {
    // The user chose a pair whose terms they both named.
    if (!query_->terms.empty() && filter.is_named(pair.a) && filter.is_named(pair.b)) return true;
    const auto reason = each.refusal(pair);
    if (reason == Filter::kField) {
      ranking.left_out.add(*reason, target_->term(filter.is_disowned(pair.a) ? pair.a : pair.b));
    } else if (reason && !each.is_spent()) {
      ranking.left_out.add(*reason, target_->term(pair.a), &target_->term(pair.b));
    }
    return !reason;
  }

  /// A partner of the query's terms must be flawless with each of them.
  bool goes_with_all(Pair pair) {
    TermId& own = std::ranges::binary_search(query_->terms, pair.a) ? pair.a : pair.b;
    return flaws_ == nullptr || std::ranges::all_of(query_->terms, [&](TermId term) {
             own = term;
             return !target_->objection(pair).empty() || passes(*flaws_, pair);
           });
  }

  void offer(const ScoredPair& candidate) {
    if (filter.is_disowned(candidate.pair.a) || filter.is_disowned(candidate.pair.b)) return;
    if (!std::ranges::all_of(chain_, [&](const auto& each) { return passes(*each, candidate.pair); })) return;
    ranking.pairs.push_back(candidate);
    for (const auto& each : chain_) each->accept(candidate.pair);
  }

  const TargetScores* scores_;
  const Target* target_;
  const Query* query_;
  std::vector<std::unique_ptr<RowFilter>> chain_;
  RowFilter* flaws_ = nullptr;
};

/// The query's terms are asked about as one: a partner is a candidate with each, and takes their best score.
std::vector<ScoredPair> best_with_each_partner(const std::vector<Partners>& sides, const PairFilter& filter) {
  std::vector<ScoredPair> pool;
  for (const Partners& side : sides) {
    for (std::size_t column = 0; column < side.partners.size(); ++column) {
      ScoredPair best{kNoCandidate, {}};
      bool is_candidate = true;
      for (std::size_t row = 0; row < side.terms.size() && is_candidate; ++row) {
        const ScoredPair each = side.at(row, column);
        is_candidate = each.score > kNoCandidate;
        if (each.score > best.score && filter.admits(each.pair)) best = each;
      }
      if (is_candidate && best.score > kNoCandidate) pool.push_back(best);
    }
  }
  return pool;
}

/// Returns nothing if the stored pairs run out. A query that narrows or steers the search has no use for
/// them.
std::optional<Ranking> rank_stored(const Context& context, const TargetScores& scores, const Query& query) {
  const auto& census = scores.stored_census;
  if (!census || !query.terms.empty() || query.listed || query.rising || query.prune) return std::nullopt;
  auto pool = census->top();
  if (query.rank == Rank::kUseful && scores.cache.get("guided", [&] { return scores.is_guided(context); })) {
    if (query.top > kMostRowsFromGuided) return std::nullopt;
    // Most of what it misses lies near the end of its list.
    pool.resize(pool.size() / 2);
  }
  RowChooser chooser(context, scores, query);
  std::erase_if(pool, [&](const ScoredPair& each) { return !chooser.filter.admits(each.pair); });
  const std::size_t needed = query.sort == Sort::kSurprise ? pool_size(scores.target(), query, 0) : query.top;
  if (pool.size() < needed && !census->is_whole()) return std::nullopt;
  chooser.choose_from(std::move(pool));
  if (!chooser.is_full() && !census->is_whole() && query.sort != Sort::kSurprise) return std::nullopt;
  scores.note_pruning(context, {}, scores.target().first_terms().size());
  return std::move(chooser.ranking);
}

Ranking rank_all(const Context& context, const TargetScores& scores, const Query& query,
                 std::optional<std::vector<ScoredPair>> swept) {
  if (auto ranking = rank_stored(context, scores, query)) return std::move(*ranking);
  RowChooser chooser(context, scores, query);
  if (!query.terms.empty())
    chooser.choose_from(best_with_each_partner(scores.partners(context, query.terms), chooser.filter));
  // If a pool runs out, the next search goes on below it, and without the terms that have no rows left.
  PairSearch search{&chooser.filter, 0, query.prune};
  for (bool more = query.terms.empty(); more && !chooser.is_full();) {
    search.count = pool_size(scores.target(), query, chooser.ranking.pairs.size());
    std::vector<ScoredPair> pool;
    if (swept && !search.after) {
      pool.resize(std::min(search.count, swept->size()));
      std::ranges::partial_sort_copy(*swept, pool, scores.order());
    } else {
      pool = scores.best(context, search);
    }
    more = pool.size() == search.count && query.sort != Sort::kSurprise;
    if (more) search.after = pool.back();
    chooser.choose_from(std::move(pool));
  }
  return std::move(chooser.ranking);
}

/// Scores only the candidates that the decayed walk ranks highest.
LinkScores rescored(const Context& context, const TargetScores& scores, const Query& query,
                    std::size_t count) {
  const Target& target = scores.target();
  Query wide = query;
  wide.top = count;
  wide.keep.insert({Filter::kRepeats, Filter::kCrowd, Filter::kBackground});
  wide.marks.clear();
  wide.answers = nullptr;
  wide.sort = Sort::kProbability;
  const LinkScores walk(target, scores.order(), decayed_walk(context, target.graph(), target.horizon()));
  std::vector<Pair> pairs;
  for (const auto& [score, pair] : rank_all(context, walk, wide, {}).pairs) {
    if (query.terms.empty()) pairs.push_back(pair);
    for (const TermId term : query.terms) pairs.push_back({term, pair.b});
  }
  context.note(fmt::format("Re-ranking the {} that the untrained decayed walk ranks highest.",
                           counted(pairs.size(), "pair")));
  return {target, scores.order(),
          listed_scores(target.size(), pairs, scores.score(context, pairs), kNoCandidate)};
}

}  // namespace

Ranking rank(const Context& context, const TargetScores& scores, const Query& query,
             std::optional<std::vector<ScoredPair>> swept) {
  if (query.shortlist)
    return rank_all(context, rescored(context, scores, query, *query.shortlist), query, {});
  return rank_all(context, scores, query, std::move(swept));
}

std::vector<ScoredPair> search_shard(const Context& context, const TargetScores& scores, const Query& query,
                                     Shard shard) {
  const PairFilter filter = filter_of(scores.target(), query);
  return scores.best(context, {&filter, pool_size(scores.target(), query, 0), query.prune, {}, shard});
}

}  // namespace forelink
