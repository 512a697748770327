#include "forecast/new_terms.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"
#include "forecast/ranking.h"
#include "forelink/error.h"
#include "study/stored_vocabulary.h"

namespace forelink {
namespace {

/// The term with what the vocabulary says of it, under the user's name and description.
Term complete_term(const Context& context, const NewTerm& asked, StoredVocabulary& vocabulary) {
  const Term* entry = vocabulary.find(asked.name);
  Term term = entry != nullptr ? *entry : Term{};
  term.name = trim(asked.name);
  if (!trim(asked.description).empty()) {
    term.description = asked.description;
  } else if (entry == nullptr || term.description.empty()) {
    if (!asked.like.empty() || !term.vector.empty()) return term;
    context.warn(
        fmt::format("'{}' has no description, so it is placed by its name alone. Give one with "
                    "--description, or name related terms with --like.",
                    term.name));
  } else {
    context.note(fmt::format("Describing '{}' by the vocabulary's entry for {}.", term.name, entry->name));
  }
  return term;
}

std::vector<TermId> related_terms(const Context& context, const TermFinder& finder, const NewTerm& asked) {
  std::vector<TermId> terms;
  for (const std::string& name : asked.like) {
    const TermId term = finder.require(context, name);
    if (std::ranges::count(terms, term) == 0) terms.push_back(term);
  }
  return terms;
}

/// A text can be near some term by one stray word, so this goes by the mean of the nearest few, and by how
/// much of the text is familiar at all.
void warn_if_unlike_all(const Context& context, const Likeness& likeness, const Term& term,
                        Forecaster& forecaster) {
  constexpr std::size_t kNearest = 5;
  constexpr float kLeastResemblance = 0.12F;
  const Comparison comparison = likeness.compare(term, forecaster.graph.cutoff());
  float resemblance = 0;
  for (const TermId other : places_of_largest(comparison.similarities, kNearest))
    resemblance += comparison.familiarity * comparison.similarities[other] / kNearest;
  if (resemblance >= kLeastResemblance) return;
  context.warn(forecaster.new_term_warnings.emplace_back(
      fmt::format("'{}' resembles no term of this study, so its partners are little more than the popular "
                  "ones. Describe it in "
                  "the field's own words, or name related terms with --like.",
                  term.name)));
}

/// The model reads only text, so the related terms lend theirs.
void place_by_model(const Context& context, InductiveScorer& scorer,
                    std::span<const std::vector<TermId>> related, const Forecaster& forecaster) {
  auto terms = forecaster.new_terms;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    for (const TermId other : related[k]) terms[k].description += " " + describe(forecaster.term(other));
  }
  const auto placed = scorer.place_terms(context, terms);
  for (std::size_t k = 0; k < placed.size(); ++k) {
    if (placed[k]) continue;
    throw Error(fmt::format(
        "the model knows no word of the name or description of '{}', so it cannot place it. Give a "
        "--description in the words that the study's papers use.",
        terms[k].name));
  }
}

}  // namespace

void add_new_terms(const Context& context, const Store& store, std::span<const NewTerm> asked,
                   Forecaster& forecaster) {
  if (asked.empty()) return;
  std::vector<std::vector<TermId>> related;
  StoredVocabulary vocabulary(store);
  for (const NewTerm& each : asked) {
    if (trim(each.name).empty()) throw UsageError("a new term needs a name.");
    if (forecaster.find_new(each.name))
      throw UsageError(fmt::format("the new term '{}' is named twice.", each.name));
    if (const auto found = forecaster.finder.find(each.name); found.id) {
      throw Error(fmt::format(
          "'{}' is not new: {} has {} by {}. Ask about it with --term, or give the new term another name.",
          each.name, found.term->name, counted(forecaster.graph.degree(*found.id), "link"),
          format_cutoff(forecaster.graph.cutoff())));
    }
    forecaster.new_terms.push_back(complete_term(context, each, vocabulary));
    related.push_back(related_terms(context, forecaster.finder, each));
  }

  for (const Term& term : forecaster.new_terms)
    forecaster.new_term_keys.push_back(forecaster.hindsight ? forecaster.hindsight->key_of(term) : "");

  const Graph& graph = forecaster.graph;
  const auto warn_by = [&](const Likeness& likeness) {
    for (std::size_t k = 0; k < asked.size(); ++k) {
      if (related[k].empty()) warn_if_unlike_all(context, likeness, forecaster.new_terms[k], forecaster);
    }
  };
  if (InductiveScorer* scorer = forecaster.scorer->inductive()) {
    place_by_model(context, *scorer, related, forecaster);
    warn_by(Likeness(context, graph));
    return;
  }
  require_memory(context, "placing " + counted(asked.size(), "new term"),
                 sizeof(float) * asked.size() * graph.size());
  const Placer& placer = forecaster.placer.emplace(context, graph, forecaster.model.info.horizon);
  forecaster.placed.resize(asked.size());
  parallel_for(context, asked.size(), [&](std::size_t k, std::size_t) {
    forecaster.placed[k] = placer.place(forecaster.new_terms[k], related[k]);
  });
  warn_by(placer.likeness());
}

Placement placement_of(const Forecaster& forecaster, std::size_t index) {
  constexpr std::size_t kNamed = 5;
  Placement placement{forecaster.new_terms[index].name, {}};
  std::size_t found = 0;
  for (const auto& [term, similarity] : forecaster.placed[index].similar) {
    if (!similarity || ++found <= kNamed)
      placement.similar.push_back({forecaster.term(term).name, similarity});
  }
  return placement;
}

std::vector<TermId> best_partners(const Ranker& ranker, const Query& query, const PairFilter& filter,
                                  const Term& term, std::span<const float> scores, std::size_t count) {
  std::vector<TermId> pool;
  for (TermId partner = 0; partner < scores.size(); ++partner) {
    if (filter.admits(partner)) pool.push_back(partner);
  }
  const auto is_worse = [&](TermId x, TermId y) { return std::pair(scores[x], y) < std::pair(scores[y], x); };
  std::ranges::make_heap(pool, is_worse);
  std::vector<TermId> best;
  for (; !pool.empty() && best.size() < count; pool.pop_back()) {
    std::ranges::pop_heap(pool, is_worse);
    if (!ranker.pair_flaws().first(query, term, ranker.graph().term(pool.back()), pool.back(), nullptr))
      best.push_back(pool.back());
  }
  return best;
}

Ranking rank_new_terms(const Context& context, const Forecaster& forecaster, const PredictOptions& options) {
  const Graph& graph = forecaster.graph;
  const auto end = static_cast<TermId>(graph.size() + forecaster.new_terms.size());
  // Past the last term if the options name none.
  TermId focus = end;
  if (options.term) {
    const auto added = forecaster.find_new(*options.term);
    focus = added ? *added : forecaster.finder.require(context, *options.term);
  }
  if (!options.group.empty() || options.with_subtypes || options.candidates ||
      options.sort == Sort::kSurprise)
    throw UsageError(
        "a new term takes no group, subtypes or candidates, and has no surprise. Score chosen pairs with "
        "--pairs.");
  const Query query{options};
  const PairFilter filter(graph, forecaster.ranker.flaws(), query);
  std::vector<Pair> pairs;
  for (TermId a = graph.size(); a < end; ++a) {
    for (TermId b = 0; b < end; ++b) {
      const bool is_known = b < graph.size();
      if ((!is_known && b <= a) || (focus != end && a != focus && b != focus)) continue;
      if (b == focus) {
        pairs.push_back({b, a});
      } else if (is_known ? filter.admits(b) : options.types.empty()) {
        pairs.push_back({a, b});
      }
    }
  }
  const auto scores = forecaster.score_pairs(context, pairs);
  std::vector<ScoredPair> ranked(pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) ranked[k] = {scores[k], pairs[k]};
  std::ranges::sort(ranked, RankOrder(forecaster.model.info.seed));

  // A new term shares no papers with its bridges, so its rows cannot crowd.
  const auto background = forecaster.ranker.background(context, options.background);
  const PairFlaws& flaws = forecaster.ranker.pair_flaws();
  Ranking ranking{{}, filter.omissions()};
  std::vector<int> rows_of(graph.size());
  for (std::size_t k = 0; k < ranked.size() && ranking.pairs.size() < options.top; ++k) {
    const auto [a, b] = ranked[k].pair;
    const bool is_known = b < graph.size();
    std::optional<Filter> reason;
    // If `a` is known, the user named both terms.
    if (a >= graph.size()) {
      reason = flaws.first(query, forecaster.term(a), forecaster.term(b),
                           is_known ? std::optional(b) : std::nullopt, background.get());
    }
    if (!reason && is_known && query.applies(Filter::kRepeats) && ++rows_of[b] > kMostRowsPerTerm)
      reason = Filter::kRepeats;
    reason ? ranking.left_out.add(*reason, forecaster.term(a), &forecaster.term(b))
           : ranking.pairs.push_back(ranked[k]);
  }
  return ranking;
}

}  // namespace forelink
