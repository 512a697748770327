#include <fmt/format.h>

#include <algorithm>

#include "api/forecaster.h"
#include "api/function_scores.h"
#include "api/history.h"
#include "api/outside_scores.h"
#include "api/search.h"
#include "api/term_finder.h"
#include "api/test_window.h"
#include "evaluate/export_split.h"
#include "evaluate/strict.h"
#include "forelink/study.h"
#include "graph/timeline.h"
#include "models/baselines.h"
#include "models/trp/trp.h"
#include "study/load_corpus.h"

namespace forelink {

Backtest Study::backtest(const BacktestOptions& options) const {
  std::vector<std::string> names;
  Texts texts = options.export_split ? Texts::kWith : Texts::kWithout;
  for (const auto& name : options.models.empty() ? std::vector<std::string>{"walk"} : options.models) {
    texts = std::max(texts, find_model(name).texts);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  check_trp_options(context_, options.trp, options.export_split || std::ranges::count(names, "trp") > 0);
  auto row_names = names;
  for (const Baseline& baseline : baselines()) row_names.emplace_back(baseline.name);
  for (const ScoreFunction& function : options.functions) {
    if (std::ranges::count(row_names, function.name) > 0)
      throw UsageError(fmt::format("the table has a row named '{}' already. Give the function another name.",
                                   function.name));
    row_names.push_back(function.name);
  }
  check_score_files(options.scores, row_names);

  Corpus all = load_corpus(context_, *store_);
  const auto [until, horizon] = choose_window(context_, *store_, all, options);
  if (all.is_tagged) all = load_outcome(context_, *store_, until, until + horizon.months);
  const Corpus past = load_corpus(context_, *store_, until, texts, options.min_papers);
  all.min_papers = options.min_papers;
  const Graph graph(context_, past, until);
  require_min_papers(graph, options.min_papers);
  const auto new_links = require_new_links(context_, graph, all, horizon);
  const TrainRequest request{horizon, options.seed, options.trp, options.max_links};
  const auto test = [&](std::string_view name, const Scorer& scorer, ScoreKind kind) {
    announce_if_slow(context_, graph, scorer, graph.candidate_count(),
                     "--protocol paper tests on a sample instead.");
    return evaluate_strictly(context_, std::string(name), graph, scorer, kind, new_links, options.seed);
  };

  std::vector<BacktestRow> outside;
  if (options.export_split || !options.scores.empty()) {
    const SampledSplit split(graph, Graph(context_, all, until + horizon.months), options.seed);
    if (options.export_split) export_split(context_, split, request, *options.export_split);
    for (const ScoreFile& file : options.scores) {
      outside.push_back(
          test(file.name, *OutsideScores(context_, file, split).scorer(), ScoreKind::kArbitrary));
    }
  }
  for (const ScoreFunction& function : options.functions) {
    Context alone = context_;
    alone.threads = 1;
    const auto scorer = function_scorer(alone, function, graph, horizon, new_links);
    outside.push_back(evaluate_strictly(alone, function.name, graph, *scorer, ScoreKind::kArbitrary,
                                        new_links, options.seed));
  }

  Backtest result{until, horizon, graph.size(), graph.candidate_count(), new_links.size(), {}};
  for (const auto& name : names) {
    result.rows.push_back(
        test(name, *train_scorer(context_, find_model(name), graph, request), ScoreKind::kLogit));
  }
  for (const Baseline& baseline : baselines()) {
    result.rows.push_back(
        test(baseline.name, *baseline.make(context_, graph, horizon), ScoreKind::kArbitrary));
  }
  result.rows.insert(result.rows.end(), outside.begin(), outside.end());
  return result;
}

TrackRecord Study::track_record(const PredictOptions& options) const {
  if (!options.new_terms.empty()) {
    throw ShortHistory(
        "a new term has no past. 'forelink backtest --protocol paper --model trp' shows how other new terms "
        "fared.");
  }
  ModelInfo model = choose_model(*store_, options.model).info;
  model.until = options.as_of.value_or(model.until);
  const Month until = model.until - model.horizon.months;
  const Corpus past = load_corpus(context_, *store_, until, find_model(model.name).texts,
                                  options.min_papers.value_or(model.min_papers));
  const auto timeline = timeline_of(past);
  if (!timeline || until - model.horizon.months < timeline->first) {
    throw ShortHistory(fmt::format("the papers go back too little to train before {} at a horizon of {}.",
                                   describe_window(until, model.horizon), describe_span(model.horizon)));
  }
  const Graph graph(context_, past, until);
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
      require_new_links(context_, graph, load_outcome(context_, *store_, until, model.until), model.horizon);
  const auto scorer = train_scorer(context_, find_model(model.name), graph, request_of(model));
  const auto ranked = search(context_, Ranker(graph, model.horizon, model.seed), *scorer, model.horizon,
                             query, options.shortlist)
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
