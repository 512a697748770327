#include "forecast/target_scores.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/text.h"

namespace forelink {

std::vector<Partners> TargetScores::partners(const Context& context, std::span<const TermId> terms) const {
  return cache.remember("partners", fmt::format("{}", terms), [&] { return find_partners(context, terms); });
}

std::vector<ScoredPair> TargetScores::best(const Context& context, const PairSearch& search) const {
  const ScoredPair after = search.after.value_or(ScoredPair());
  const std::string question = fmt::format(
      "{} {} {} {} {} {} {} {}", search.filter->hash(), search.count, search.prune.value_or(true),
      search.prune.has_value(), after.pair.a, after.pair.b, search.shard.number, search.shard.count);
  auto rows = target_->first_terms();
  std::erase_if(rows, [&](TermId term) { return !search.filter->admits(term); });
  if (!search.after) note_pruning(context, search.prune, rows.size());
  return cache.remember("best", question, [&] { return find_best(context, search, std::move(rows)); });
}

void TargetScores::note_pruning(const Context& context, std::optional<bool> asked, std::size_t rows) const {
  Message note;
  note.marked = cache.remember("pruning", fmt::format("{} {} {}", asked.has_value(), asked == true, rows),
                               [&] { return describe_pruning(context, asked, rows).marked; });
  if (!note.marked.empty()) context.note(note);
}

std::vector<ScoredPair> TargetScores::likeliest(const Context& context, std::size_t count) const {
  Query everything;
  everything.rank = Rank::kLikely;
  const PairFilter filter(target_->graph(), target_->flaws(), everything);
  return best(without_remarks(context), {&filter, count});
}

TopSearch TargetScores::top_search(const PairSearch& search, std::span<const TermId> rows) const {
  return {"Ranking " + counted(target_->counts().candidates, "pair"), rows, search.count, order_,
          [this, &search](const ScoredPair& each) {
            return search.filter->admits(each.pair) && (!search.after || order_(*search.after, each));
          }};
}

std::vector<ScoredPair> TargetScores::find_best(const Context& context, const PairSearch& search,
                                                std::vector<TermId> rows) const {
  rows = rows_of_shard(rows, search.shard);
  const TopSearch top = top_search(search, rows);
  std::vector<TopPairs> tops(worker_count(context), TopPairs(search.count, order_));
  sweep(context, top.step, rows, [&](const ScoredBlock& block, std::size_t worker) {
    block.for_each_candidate([&](const ScoredPair& each) {
      if (each.score >= tops[worker].threshold() && top.is_wanted(each)) tops[worker].offer(each);
    });
  });
  for (const TopPairs& other : std::span(tops).subspan(1)) tops[0].merge(other);
  return tops[0].sorted();
}

const Census& TargetScores::census(const Context& context) const {
  if (stored_census) return *stored_census;
  return *fresh_census_.made_by(
      [&] { return std::make_unique<Census>(cache.get("census", [&] { return Census(context, *this); })); });
}

/// Whole blocks are dealt out in turn, since the early ones cost the most and pruning goes by blocks.
std::vector<TermId> rows_of_shard(std::span<const TermId> rows, Shard shard) {
  std::vector<TermId> own;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if ((k / kBlockRows) % shard.count == shard.number - 1) own.push_back(rows[k]);
  }
  return own;
}

std::vector<Partners> FunctionScores::find_partners(const Context& context,
                                                    std::span<const TermId> terms) const {
  const TermId size = target().size();
  std::vector<Partners> found(
      1, {{terms.begin(), terms.end()}, std::vector<TermId>(size), Matrix(terms.size(), size)});
  std::iota(found[0].partners.begin(), found[0].partners.end(), 0);
  std::ranges::fill(found[0].scores.values(), kNoCandidate);
  for (std::size_t row = 0; row < terms.size(); ++row) {
    std::vector<Pair> pairs;
    for (TermId other = 0; other < size; ++other) {
      if (other != terms[row] && !target().since({terms[row], other})) pairs.push_back({terms[row], other});
    }
    const auto scores = score(context, pairs);
    for (std::size_t k = 0; k < pairs.size(); ++k) found[0].scores(row, pairs[k].b) = scores[k];
  }
  return found;
}

void FunctionScores::sweep(const Context& context, const std::string& step, std::span<const TermId> rows,
                           const Visitor& visit) const {
  Progress progress(context, step, rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k, progress.advance()) {
    Partners row = std::move(find_partners(context, rows.subspan(k, 1))[0]);
    // A pair of two rows belongs to the earlier one.
    for (const TermId earlier : rows.first(k)) row.scores(0, earlier) = kNoCandidate;
    visit({row.terms, row.partners, row.scores.values().data()}, 0);
  }
}

FunctionScores::Function scores_in(std::span<const float> row) {
  return [row](const Context&, std::span<const Pair> pairs) {
    std::vector<float> scores(pairs.size());
    std::ranges::transform(pairs, scores.begin(), [&](Pair pair) { return row[pair.b]; });
    return scores;
  };
}

}  // namespace forelink
