#include "forecast/new_terms.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "forecast/ranking.h"
#include "forelink/error.h"
#include "options/model_settings.h"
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
    context.warn(fmt::format(
        "'{}' has no description, so it is placed by its name alone. Give one with --description.",
        term.name));
  } else {
    context.note(fmt::format("Describing '{}' by the vocabulary's entry for {}.", term.name, entry->name));
  }
  return term;
}

}  // namespace

void add_new_terms(const Context& context, const Store& store, std::span<const NewTerm> asked,
                   Forecaster& forecaster) {
  if (asked.empty()) return;
  InductiveScorer* scorer = forecaster.scorer->inductive();
  if (scorer == nullptr) {
    throw UsageError(fmt::format(
        "the {} model knows a term only by its links, so it cannot place a new one. Use --model {}.",
        forecaster.model.info.name, kModelForNewTerms));
  }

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
  }
  const auto placed = scorer->place_terms(context, forecaster.new_terms);
  for (std::size_t k = 0; k < placed.size(); ++k) {
    if (placed[k]) continue;
    throw Error(fmt::format(
        "the model knows no word of the name or description of '{}', so it cannot place it. Give a "
        "--description in the words that the study's papers use.",
        forecaster.new_terms[k].name));
  }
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
  const auto scores = forecaster.scorer->score_pairs(context, pairs);
  std::vector<ScoredPair> ranked(pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) ranked[k] = {scores[k], pairs[k]};
  std::ranges::sort(ranked, RankOrder(forecaster.model.info.seed));

  // A new term has no bridges, so its rows cannot crowd.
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
