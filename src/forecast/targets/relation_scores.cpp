#include "forecast/targets/relation_scores.h"

#include <algorithm>

#include "base/message.h"
#include "base/text.h"
#include "models/relation/path_block.h"

namespace forelink {

std::vector<std::uint32_t> RelationScores::places_of(Side side, std::span<const TermId> terms) const {
  std::vector<std::uint32_t> places;
  for (const TermId term : terms) {
    if (const auto place = statements_->place(side, term)) places.push_back(*place);
  }
  std::ranges::sort(places);
  return places;
}

std::vector<float> RelationScores::score(const Context& context, std::span<const Pair> pairs) const {
  std::vector<Pair> ends(pairs.size());
  std::ranges::transform(pairs, ends.begin(),
                         [&](Pair terms) { return statements_->ends_of(terms).value(); });
  return model(context)->score_pairs(context, ends);
}

void RelationScores::sweep(const Context& context, const std::string& step, std::span<const TermId> rows,
                           const Visitor& visit) const {
  model(context)->sweep(context, step, kSubjects, places_of(kSubjects, rows),
                        [&](std::uint32_t subject, std::span<const float> scores, std::size_t worker) {
                          visit({statements_->terms(kSubjects).subspan(subject, 1),
                                 statements_->terms(kObjects), scores.data()},
                                worker);
                        });
}

std::vector<Partners> RelationScores::find_partners(const Context& context,
                                                    std::span<const TermId> terms) const {
  std::vector<Partners> found;
  for (const Side side : kSides) {
    const auto anchors = places_of(side, terms);
    if (anchors.empty()) continue;
    const auto others = statements_->terms(opposite(side));
    Partners rows{
        {}, {others.begin(), others.end()}, Matrix(anchors.size(), others.size()), side == kObjects};
    for (const auto anchor : anchors) rows.terms.push_back(statements_->terms(side)[anchor]);
    model(context)->sweep(
        context, "Ranking pairs", side, anchors, [&](std::uint32_t anchor, auto scores, std::size_t) {
          const auto row =
              static_cast<std::size_t>(std::ranges::lower_bound(anchors, anchor) - anchors.begin());
          std::ranges::copy(scores, rows.scores.row(row).begin());
        });
    found.push_back(std::move(rows));
  }
  return found;
}

std::size_t RelationScores::most_subjects(const Context& context, std::optional<bool> asked) const {
  // So many multiply-adds take about a minute on one core.
  constexpr double kMostWork = 1e11;
  if (!prunes(context, asked)) return SIZE_MAX;
  const double work = std::max(1.0, relation_->features(context).work_per_term(kSubjects));
  return static_cast<std::size_t>(std::max(8.0 * kAnchors, kMostWork / work));
}

Message RelationScores::describe_pruning(const Context& context, std::optional<bool> asked,
                                         std::size_t rows) const {
  const std::size_t kept = most_subjects(context, asked);
  if (rows <= kept) return {};
  return message("Ranking the pairs of the {} busiest of {}[; <exact> ranks them all|].", grouped(kept),
                 counted(rows, "subject"));
}

std::vector<ScoredPair> RelationScores::find_best(const Context& context, const PairSearch& search,
                                                  std::vector<TermId> rows) const {
  if (const std::size_t kept = most_subjects(context, search.prune); rows.size() > kept) {
    // Those that the user named are worth their time, however quiet.
    const auto is_dropped = [&](TermId subject) { return !search.filter->is_named(subject); };
    rows.erase(std::remove_if(rows.begin() + static_cast<std::ptrdiff_t>(kept), rows.end(), is_dropped),
               rows.end());
  }
  return TargetScores::find_best(context, search, std::move(rows));
}

}  // namespace forelink
