#include "forecast/pubmed_filter.h"

#include <algorithm>
#include <cmath>

#include "forecast/pubmed_answers.h"
#include "terms/topic.h"

namespace forelink {
namespace {

/// A request is spent only on a pair that has this chance of being new.
constexpr double kLeastChance = 0.1;

}  // namespace

bool is_public(const Target& target, const Query& query, TermId term) {
  return !query.listed && target.size() == target.graph().size() && query.fetched->is_fetched[term] &&
         !query.answers->is_users_own(target.term(term));
}

PubmedFilter::PubmedFilter(const Target& target, const Query& query, PairFilter& filter)
    : target_(&target),
      query_(&query),
      filter_(&filter),
      answers_(query.answers),
      progress_(answers_->progress(query.top)) {
  const std::size_t all = answers_->all_papers().value_or(PubmedCount()).papers;
  if (all > query.fetched->info.papers) all_papers_ = all;
}

bool PubmedFilter::may_ask(TermId term) const {
  return answers_->is_asking() &&
         (query_->check.asking == Asking::kAlways || is_public(*target_, *query_, term));
}

std::optional<std::size_t> PubmedFilter::papers_with(TermId term) {
  if (all_papers_ == 0 || term >= target_->graph().size()) return std::nullopt;
  const auto [place, is_new] = term_papers_.try_emplace(term);
  if (!is_new) return place->second;
  if (const auto count =
          answers_->papers_with(target_->term(term), nullptr, may_ask(term) && !answers_->is_over_budget()))
    place->second = count->papers;
  return place->second;
}

bool PubmedFilter::is_off_topic(TermId term, std::size_t papers) const {
  const TopicField& field = *query_->fetched;
  // A search that finds none of a term's papers would call each of its pairs new.
  return query_->field == query_->fetched &&
         (papers == 0 ||
          !is_in_field({field.papers_on_topic[term], papers}, {field.info.papers, all_papers_}));
}

double PubmedFilter::papers_missed(TermId term, std::size_t papers) const {
  return static_cast<double>(papers - std::min(papers, target_->graph().term_papers().row(term).size()));
}

std::optional<Filter> PubmedFilter::refusal(Pair pair) {
  double unrelated = 1 / static_cast<double>(std::max<std::size_t>(all_papers_, 1));
  for (const TermId term : {pair.a, pair.b}) {
    const auto papers = papers_with(term);
    if (papers && is_off_topic(term, *papers)) {
      filter_->disown(term);
      return Filter::kField;
    }
    unrelated *= papers ? papers_missed(term, *papers) : 0;
  }
  const std::size_t least = target_->graph().min_papers();
  const double chance = std::exp(-unrelated * linked_ / exposure_);
  const bool is_hopeless = least == 1 && query_->applies(Filter::kHopeless) && chance < kLeastChance;
  const bool asks = !is_hopeless && may_ask(pair.a) && may_ask(pair.b);
  const bool can_afford = !answers_->is_over_budget();
  const auto count = answers_->papers_with(target_->term(pair.a), &target_->term(pair.b), asks && can_afford);
  if (!count) {
    is_spent_ = asks && !can_afford;
    return is_hopeless || is_spent_ ? std::optional(Filter::kHopeless) : std::nullopt;
  }
  // As in a test of lifetimes, a pair that was linked has been exposed only until its first paper.
  exposure_ += unrelated / static_cast<double>(count->papers + 1);
  linked_ += count->papers > 0 && unrelated > 0 ? 1 : 0;
  return count->papers >= least ? std::optional(Filter::kPubmed) : std::nullopt;
}

}  // namespace forelink
