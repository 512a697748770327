#include <fmt/format.h>

#include <algorithm>

#include "api/forecaster.h"
#include "api/history.h"
#include "api/term_finder.h"
#include "base/text.h"
#include "evaluate/strict.h"
#include "forelink/study.h"
#include "models/baselines.h"
#include "models/model.h"
#include "rank/ranking.h"
#include "study/load_corpus.h"
#include "study/stored_vocabulary.h"

namespace forelink {
namespace {

std::unique_ptr<Scorer> train_scorer(const Context& context, const Model& model, const Graph& graph,
                                     Span horizon, std::uint64_t seed) {
  return model.make_scorer(context, graph, horizon, model.train(context, graph, horizon, seed).matrices);
}

/// The cut-off and the horizon, by default those of the last window that the papers cover.
std::pair<Month, Span> choose_window(const Store& store, const Corpus& all, const BacktestOptions& options) {
  const Timeline timeline = require_links(store, all, std::nullopt);
  Span horizon = choose_horizon(store, all, options.horizon);
  if (options.until && !options.horizon) {
    const Corpus past = load_corpus(store, *options.until);
    require_links(store, past, options.until);
    horizon = default_horizon(past);
  }
  require_history(store, timeline, horizon);
  const Month last = all.months.back();
  const Month until = options.until.value_or(last - horizon.months);
  const auto too_short = [&](std::string_view cause, std::string_view remedy) {
    return ShortHistory(
        fmt::format("the history of {} is too short to backtest on {}: {}. Use a shorter --horizon{}.",
                    store.name(), describe_window(until, horizon), cause, remedy));
  };
  if (until + horizon.months - horizon.unit() >= last) {
    throw too_short("its papers end in " + format_cutoff(last), " or an earlier --until");
  }
  if (until - horizon.months < timeline.first) {
    throw too_short(fmt::format("training needs a window of {} before that, and the first link dates from {}",
                                describe_span(horizon), format_cutoff(timeline.first)),
                    options.until ? " or a later --until" : ", or add earlier papers");
  }
  return {until, horizon};
}

std::vector<Pair> require_new_links(const Context& context, const Graph& graph, const Corpus& later,
                                    Span horizon) {
  auto new_links = graph.new_links(context, later, horizon);
  if (new_links.empty()) {
    throw ShortHistory(
        fmt::format("no two terms known by {} were newly linked in {}, so there is nothing to test "
                    "against. Use another --until or a longer --horizon.",
                    format_cutoff(graph.cutoff()), describe_window(graph.cutoff(), horizon)));
  }
  return new_links;
}

}  // namespace

Backtest Study::backtest(const BacktestOptions& options) const {
  std::vector<const Model*> models;
  for (const auto& name : options.models) {
    const Model* model = &find_model(name);
    if (std::ranges::count(models, model) == 0) models.push_back(model);
  }
  const Corpus all = load_corpus(*store_);
  const auto [until, horizon] = choose_window(*store_, all, options);
  context_.note(fmt::format("Backtesting with --until {}{} and --horizon {}{}, on the new links of {}.",
                            format_cutoff(until), options.until ? "" : " (the default)", format_span(horizon),
                            options.horizon ? "" : " (the default)", describe_window(until, horizon)));
  if (vocabulary_size(*store_) > 0) {
    context_.note(
        "The vocabulary may be younger than the cut-off, and its descriptions may reflect later findings.");
  }
  warn_if_incomplete(context_, all, until + horizon.months, horizon);

  const Corpus past = load_corpus(*store_, until);
  const Graph graph(context_, past, until);
  const auto new_links = require_new_links(context_, graph, all, horizon);
  Backtest result{until, horizon, graph.size(), graph.candidate_count(), new_links.size(), {}};
  const auto add_row = [&](std::string_view name, const Scorer& scorer, ScoreKind kind) {
    result.rows.push_back(
        evaluate_strictly(context_, std::string(name), graph, scorer, kind, new_links, options.seed));
  };
  for (const Model* model : models) {
    add_row(model->name, *train_scorer(context_, *model, graph, horizon, options.seed), ScoreKind::kLogit);
  }
  for (const Baseline& baseline : baselines()) {
    add_row(baseline.name, *baseline.make(context_, graph, horizon), ScoreKind::kArbitrary);
  }
  return result;
}

TrackRecord Study::track_record(const PredictOptions& options) const {
  const ModelInfo model = choose_model(*store_, options.model).info;
  const Month until = model.until - model.horizon.months;
  const Corpus past = load_corpus(*store_, until);
  const auto timeline = timeline_of(past);
  if (!timeline || until - model.horizon.months < timeline->first) {
    throw ShortHistory(fmt::format("the papers go back too little to train before {} at a horizon of {}.",
                                   describe_window(until, model.horizon), describe_span(model.horizon)));
  }
  const Graph graph(context_, past, until);
  if (options.term && !TermFinder(past, graph).find(*options.term).id) {
    throw ShortHistory(
        fmt::format("'{}' had no link before {}.", *options.term, describe_window(until, model.horizon)));
  }
  const Query query = make_query({}, past, graph, options);
  const auto new_links = require_new_links(context_, graph, load_corpus(*store_, model.until), model.horizon);
  const auto scorer = train_scorer(context_, find_model(model.name), graph, model.horizon, model.seed);
  const auto ranked = rank_candidates(context_, graph, *scorer, query, model.seed);

  const auto hits =
      std::ranges::count_if(ranked, [&](const ScoredPair& each) { return came_true(new_links, each.pair); });
  const auto in_query = [&](Pair pair) {
    return !query.term || pair.a == query.term || pair.b == query.term;
  };
  const std::uint64_t candidates =
      query.term ? graph.size() - 1 - graph.degree(*query.term) : graph.candidate_count();
  return {until, model.horizon, ranked.size(), static_cast<std::size_t>(hits),
          static_cast<double>(std::ranges::count_if(new_links, in_query)) /
              static_cast<double>(std::max<std::uint64_t>(candidates, 1))};
}

}  // namespace forelink
