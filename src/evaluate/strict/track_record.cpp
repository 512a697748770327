#include "evaluate/strict/backtest.h"

#include <fmt/format.h>

#include <algorithm>

#include "evaluate/strict/precision.h"
#include "evaluate/strict/relation_test.h"
#include "evaluate/test_window.h"
#include "forecast/forecaster.h"
#include "forecast/search.h"
#include "forecast/term_finder.h"
#include "forelink/error.h"
#include "graph/timeline.h"
#include "models/contest.h"
#include "options/model_settings.h"
#include "study/load_corpus.h"

namespace forelink {

TrackRecord track_record(const Context& context, const Store& store, const PredictOptions& options) {
  if (!options.new_terms.empty()) {
    throw ShortHistory(
        "a new term has no past. 'forelink backtest', with the same --model, shows how other new terms "
        "fared.");
  }
  if (options.background) check_background(*options.background, store.path());
  ModelInfo model = choose_model(store, options).info;
  model.until = options.as_of.value_or(model.until);
  if (!model.relation.empty()) return relation_track_record(context, store, model, options);
  const Month until = model.until - model.horizon.months;
  const Corpus past = load_corpus(context, store, until, find_model(model.name).texts,
                                  min_papers_for(options, model.min_papers));
  const auto timeline = timeline_of(past);
  if (!timeline || until - model.horizon.months < timeline->first) {
    throw ShortHistory(fmt::format("the papers go back too little to train before {} at a horizon of {}.",
                                   describe_window(until, model.horizon), describe_span(model.horizon)));
  }
  const Graph graph(context, past, until);
  const TermFinder finder(past, graph);
  Query query;
  try {
    query = finder.query({}, options);
  } catch (const Error&) {
    throw ShortHistory(fmt::format("{} had no link before {}.",
                                   options.term && options.group.empty() && !options.candidates
                                       ? "'" + *options.term + "'"
                                       : "a term of the query",
                                   describe_window(until, model.horizon)));
  }
  const auto new_links =
      require_new_links(context, graph, load_outcome(context, store, until, model.until), model.horizon);
  const auto scorer = train_shown_scorer(context, find_model(model.name), graph, request_of(model));
  const auto ranked = search(context, Ranker(graph, model.horizon, model.seed), *scorer, model.horizon, query,
                             options.shortlist)
                          .pairs;
  const auto hits =
      std::ranges::count_if(ranked, [&](const ScoredPair& each) { return came_true(new_links, each.pair); });
  const auto in_query = [&](Pair pair) {
    return query.terms.empty() || std::ranges::binary_search(query.terms, pair.a) ||
           std::ranges::binary_search(query.terms, pair.b);
  };
  std::uint64_t candidates = query.terms.empty() ? graph.candidate_count() : 0;
  for (const TermId term : query.terms) candidates += graph.size() - 1 - graph.degree(term);
  return {until, model.horizon, ranked.size(), static_cast<std::size_t>(hits),
          static_cast<double>(std::ranges::count_if(new_links, in_query)) /
              static_cast<double>(std::max<std::uint64_t>(candidates, 1))};
}

}  // namespace forelink
