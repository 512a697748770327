#include "evaluate/strict/track_record.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/message.h"
#include "base/random.h"
#include "evaluate/strict/new_term_test.h"
#include "forecast/contest.h"
#include "forecast/ranking.h"
#include "forecast/target_kind.h"
#include "graph/timeline.h"
#include "options/model_settings.h"
#include "options/read.h"
#include "study/load_corpus.h"
#include "study/study_cache.h"

namespace forelink {
namespace {

/// This many terms fill two blocks of the scorer's rows.
constexpr std::size_t kPeers = 32;
constexpr std::size_t kMostListed = 20;

/// The terms whose numbers of papers are nearest by ratio, with ties broken by lot.
std::vector<TermId> peers_of(const Graph& graph, std::size_t papers) {
  std::vector<std::tuple<double, std::uint64_t, TermId>> distances;
  for (TermId id = 0; id < graph.size(); ++id) {
    const double ratio =
        static_cast<double>(graph.term_papers().row(id).size()) / static_cast<double>(papers);
    distances.emplace_back(std::max(ratio, 1 / ratio), derive_seed(0, id), id);
  }
  std::vector<TermId> peers(std::min(kPeers, distances.size()));
  std::ranges::nth_element(distances, distances.begin() + static_cast<std::ptrdiff_t>(peers.size()) - 1);
  for (std::size_t k = 0; k < peers.size(); ++k) peers[k] = std::get<2>(distances[k]);
  std::ranges::sort(peers);
  return peers;
}

const Past& past_of(const Context& context, const Store& store, const Forecaster& forecaster) {
  return *forecaster.past.made_by(
      [&] { return std::make_unique<Past>(forecaster.target().past(context, store)); });
}

/// A kind may be younger than the past.
PredictOptions as_then(PredictOptions options, const Past& past, const Graph& now) {
  if (!options.types.empty() && kinds_in(*past.graph) != kinds_in(now)) options.types.clear();
  return options;
}

TermRecord test_peers(const Context& context, const Store& store, const Forecaster& forecaster, Query query,
                      TermRecord record) {
  const Past& past = past_of(context, store, forecaster);
  const Target& target = *past.target;
  const ModelInfo& model = forecaster.model.info;
  const TargetScores& scores = *forecaster.past_scores[record.by_model ? 1 : 0].made_by([&] {
    return record.by_model ? shown_scores(context, store, target, model)
                           : std::move(target.baselines(context, model.seed)[0].second);
  });
  query.types = as_then(query, past, forecaster.graph).types;
  const auto peers = peers_of(*past.graph, record.papers);
  const Matrix rows = std::move(scores.partners(context, peers)[0].scores);
  std::vector<Verdict> verdicts;
  for (std::size_t k = 0; k < peers.size(); ++k) {
    const std::size_t papers = past.graph->term_papers().row(peers[k]).size();
    record.fewest_papers = std::min(record.fewest_papers, papers);
    record.most_papers = std::max(record.most_papers, papers);
    query.terms = {peers[k]};
    verdicts.push_back(
        judge(rank(context, FunctionScores(target, scores.order(), scores_in(rows.row(k))), query).pairs,
              past.outcome));
  }
  const Verdict all = sum_of(verdicts);
  std::tie(record.terms, record.listed, record.came_true) =
      std::tuple(peers.size(), all.listed, all.came_true);
  return record;
}

std::optional<NewTermRecord> test_new_terms(const Context& context, const Store& store,
                                            const Forecaster& forecaster, const PredictOptions& options) {
  try {
    const Past& past = past_of(context, store, forecaster);
    const NewTermTest test(*past.target, forecaster.graph, as_then(options, past, forecaster.graph));
    const Verdict verdict = test.by_placer(context);
    if (verdict.listed == 0) return std::nullopt;
    return NewTermRecord{past.graph->cutoff(), past.target->horizon(), test.size(),
                         verdict.listed,       verdict.came_true,      test.by_popularity(context).came_true};
  } catch (const ShortHistory&) {
    return std::nullopt;
  }
}

/// Returns all of a query that a remembered record may depend on.
std::string describe_query(const PredictOptions& options) {
  Arguments asked;
  asked.predict = options;
  return fmt::format("{} {} {} {}", options.rising, join(options.within, "\n"),
                     describe_values(kPredict, kQuery, asked),
                     options.background ? background_version(*options.background) : "");
}

/// Returns the share of the query's candidates that came true.
double base_rate(const Target& target, const Query& query, const Outcome& outcome) {
  if (query.keeps_to_field() && query.terms.empty()) {
    const auto gained =
        std::ranges::count_if(outcome.new_links, [&](Pair pair) { return query.field->has(pair); });
    return static_cast<double>(gained) /
           static_cast<double>(std::max<std::uint64_t>(target.counts_in(*query.field).candidates, 1));
  }
  const auto in_query = [&](Pair pair) {
    return query.terms.empty() || std::ranges::binary_search(query.terms, pair.a) ||
           std::ranges::binary_search(query.terms, pair.b);
  };
  std::uint64_t candidates = query.terms.empty() ? target.counts().candidates : 0;
  for (const TermId term : query.terms) candidates += target.partner_count(term);
  return static_cast<double>(std::ranges::count_if(outcome.new_links, in_query)) /
         static_cast<double>(std::max<std::uint64_t>(candidates, 1));
}

}  // namespace

TrackRecord track_record(const Context& context, const Store& store, const PredictOptions& options) {
  if (!options.new_terms.empty()) {
    throw ShortHistory(
        message("a new term has no past. ['forelink backtest'|A backtest], with the same <model>, shows how "
                "other new terms fared."));
  }

  const StoredModel stored = choose_model(store, options);
  const ModelInfo& model = stored.info;
  const Month end = options.as_of.value_or(model.until);
  const Month until = end - model.horizon.months;
  const std::size_t min_papers = min_papers_for(options, model.min_papers);
  const Cache cache = end == model.until && min_papers == model.min_papers
                          ? cache_of(context, store, stored).within("past")
                          : Cache();
  Corpus corpus = cache.get(
      "corpus", [&] { return load_corpus(context, store, until, find_model(model.name).texts, min_papers); });
  if (const auto timeline = timeline_of(corpus);
      !timeline || until - model.horizon.months < timeline->first) {
    throw ShortHistory(fmt::format("the papers go back too little to train before {} at a horizon of {}.",
                                   describe_window(until, model.horizon), describe_span(model.horizon)));
  }
  const Snapshot past =
      snapshot_of(context, store, std::move(corpus), until, model.horizon, model.relation, cache);
  const Target& target = *past.target;
  Query query;
  try {
    query = target.query({}, TermFinder(*past.graph), options);
  } catch (const Error&) {
    throw ShortHistory(
        fmt::format("{} {} before {}.",
                    options.term && options.group.empty() && !options.candidates && options.within.empty()
                        ? "'" + *options.term + "'"
                        : "a term of the query",
                    kind_of(model.relation)->words.unseen, describe_window(until, model.horizon)));
  }
  add_fetched_topic(store, *past.graph, query);
  const Outcome outcome = cache.get(
      "outcome", [&] { return target.outcome(context, store, load_outcome(context, store, until, end)); });
  require_gains(target, outcome);
  const Verdict verdict =
      judge(rank(context, *shown_scores(context, store, target, model), query).pairs, outcome);
  return {until, model.horizon, verdict.listed, verdict.came_true, base_rate(target, query, outcome)};
}

bool has_term_record(const Target& target) {
  return !target.is_directed() && target.size() == target.graph().size();
}

TermRecord term_record(const Context& context, const Store& store, const Forecaster& forecaster,
                       const PredictOptions& options, bool by_model) {
  if (!options.term) throw UsageError("a term's track record needs a term.");
  if (!has_term_record(forecaster.target()))
    throw ShortHistory(message("a relation has one only for a whole query[, which <backtest> repeats|]."));
  const Span horizon = forecaster.model.info.horizon;
  Query query = forecaster.finder.query({}, options);
  const TermRecord record{.papers = forecaster.graph.papers_with(query.terms),
                          .until = forecaster.graph.cutoff() - horizon.months,
                          .horizon = horizon,
                          .fewest_papers = SIZE_MAX,
                          .by_model = by_model};
  query.top = std::min(query.top, kMostListed);
  query.listed.reset();
  // The peers come from all the terms.
  query.field.reset();
  query.shortlist.reset();
  // The untrained walk gives no probability.
  if (!by_model) query.sort = Sort::kProbability;
  const std::string question = fmt::format("{} {} {}", record.papers, by_model, describe_query(options));
  return forecaster.graph.cache().remember(
      "term_record", question, [&] { return test_peers(context, store, forecaster, query, record); });
}

std::optional<NewTermRecord> new_term_record(const Context& context, const Store& store,
                                             const Forecaster& forecaster, const PredictOptions& options) {
  const auto* added = dynamic_cast<const NewTerms*>(&forecaster.target());
  if (added == nullptr || !added->borrows_links()) return std::nullopt;
  return forecaster.graph.cache().remember("new_term_record", describe_query(options), [&] {
    return test_new_terms(context, store, forecaster, options);
  });
}

}  // namespace forelink
