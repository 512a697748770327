#include "survey/trends.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "base/message.h"
#include "base/text.h"
#include "explain/explain.h"
#include "explain/packing.h"
#include "forecast/default_cutoff.h"
#include "forecast/history.h"
#include "forecast/renewal.h"
#include "forecast/term_finder.h"
#include "forecast/views.h"
#include "forelink/error.h"
#include "study/load_corpus.h"
#include "study/study_cache.h"
#include "survey/share_model.h"

namespace forelink {

FORELINK_PACK(Trend, term, recent_papers, earlier_share, share, forecast_share)
FORELINK_PACK(TrendScore, method, hits, gained, mean_gain)
FORELINK_PACK(TrendRecord, until, listed, model, baseline)
FORELINK_PACK(Trends, until, horizon, rows, record, method, field)

namespace {

constexpr std::size_t kJudgedTerms = 100;
constexpr int kJudgedWindows = 3;
/// Two gains that differ by less than this are tied.
constexpr double kRounding = 1e-12;

std::vector<TermId> trend_candidates(const Graph& graph, const TrendOptions& options) {
  Query query;
  query.types = options.types;
  query.rank = options.rank;
  query.keep = {Filter::kHubs, Filter::kThin};
  query.field = TermFinder(graph).field({}, options.within);
  const PairFilter filter(graph, TermFlaws(graph), query);
  std::vector<TermId> terms;
  for (TermId term = 0; term < graph.size(); ++term) {
    if (filter.admits(term)) terms.push_back(term);
  }
  return terms;
}

template <typename Gain>
std::vector<TermId> greatest_gains(std::vector<TermId> terms, std::size_t most, Gain gain) {
  std::ranges::stable_sort(terms, std::greater(), gain);
  terms.resize(std::min(most, terms.size()));
  return terms;
}

/// Forecasts from a graph that ends at `until`, and counts what the window after it brought.
std::optional<TrendRecord> judge_trends(const Context& context, const Corpus& known, const Graph& graph,
                                        Month until, Span horizon, const TrendOptions& options) {
  const WindowCounts before(graph, until, horizon);
  const WindowCounts after(graph, until + horizon.months, horizon);
  if (before.papers == 0 || after.papers == 0) return std::nullopt;
  const Graph past(context, known, until);
  const auto shares = forecast_shares(context, past, horizon);
  if (!shares) return std::nullopt;
  std::vector<TermId> terms;
  try {
    terms = trend_candidates(past, options);
  } catch (const Error&) {
    // No term was of that kind yet, or no paper on the topic.
    return std::nullopt;
  }
  const std::size_t listed = std::min(kJudgedTerms, terms.size() / 4);
  if (listed == 0) return std::nullopt;

  std::vector<double> gains(past.size());
  for (const TermId term : terms) {
    const TermId same = graph.find(past.key(term)).value();
    gains[term] = after.share(same) - before.share(same);
  }
  const auto true_gain = [&](TermId term) { return gains[term]; };
  const double least_of_top = true_gain(greatest_gains(terms, listed, true_gain).back()) - kRounding;
  const auto score = [&](const std::string& method, const auto& gain) {
    TrendScore result{method};
    for (const TermId term : greatest_gains(terms, listed, gain)) {
      result.gained += true_gain(term) > 0 ? 1 : 0;
      result.hits += true_gain(term) > 0 && true_gain(term) >= least_of_top ? 1 : 0;
      result.mean_gain += true_gain(term) / static_cast<double>(listed);
    }
    return result;
  };
  const WindowCounts last(past, until, horizon);
  const WindowCounts earlier(past, until - horizon.months, horizon);
  return TrendRecord{
      until, listed, score("trends", [&](TermId term) { return (*shares)[term] - last.share(term); }),
      score("recent_growth", [&](TermId term) { return last.share(term) - earlier.share(term); })};
}

/// The terms of a view are chosen again for each window, since the later papers had a part in today's.
std::optional<TrendRecord> record_at(const Context& context, const Store& store, const Graph& graph,
                                     Month until, Span horizon, const TrendOptions& options) {
  if (!store.view()) return judge_trends(context, graph.corpus(), graph, until, horizon, options);
  try {
    const Corpus later = load_outcome(context, store, until, until + horizon.months);
    return judge_trends(context, load_corpus(context, store, until),
                        Graph(context, later, until + horizon.months), until, horizon, options);
  } catch (const ShortHistory&) {
    return std::nullopt;
  }
}

/// Whether the model had fewer hits in these windows than recent growth, or as many and a smaller gain.
bool model_loses(std::span<const TrendRecord> windows) {
  const auto total = [&](TrendScore TrendRecord::* method) {
    std::pair<std::size_t, double> sums;
    for (const TrendRecord& each : windows)
      sums = {sums.first + (each.*method).hits, sums.second + (each.*method).mean_gain};
    return sums;
  };
  const auto [hits, gain] = total(&TrendRecord::model);
  return std::pair(hits, gain + kRounding) < total(&TrendRecord::baseline);
}

Trends compute_trends(const Context& context, const Store& store, const TrendOptions& options) {
  const auto until = options.until;
  const auto [corpus, cutoff] = load_to_cutoff(context, store, until);
  require_links(store, corpus, until);
  Trends trends{cutoff, choose_horizon(store, corpus, options.horizon)};
  const Span horizon = trends.horizon;
  const Graph graph(context, corpus, trends.until);
  if (const auto field = TermFinder(graph).field(context, options.within)) trends.field = field->info;
  auto shares = forecast_shares(context, graph, horizon);
  if (!shares) {
    throw ShortHistory(
        message("trends need papers from both {} and {}. Give a shorter <horizon> or another <until>, or add "
                "older papers.",
                describe_window(trends.until - (2 * horizon.months), horizon),
                describe_window(trends.until - horizon.months, horizon)));
  }
  warn_if_incomplete(context, corpus, trends.until, horizon);

  for (int k = 1; k <= kJudgedWindows; ++k) {
    if (const auto record =
            record_at(context, store, graph, trends.until - (k * horizon.months), horizon, options))
      trends.record.push_back(*record);
  }
  const WindowCounts last(graph, trends.until, horizon);
  const WindowCounts earlier(graph, trends.until - horizon.months, horizon);
  const std::span record(trends.record);
  if (!record.empty() && (model_loses(record.first(1)) || model_loses(record))) {
    trends.method = record[0].baseline.method;
    for (TermId term = 0; term < graph.size(); ++term)
      (*shares)[term] = std::clamp((2 * last.share(term)) - earlier.share(term), 0.0, 1.0);
  }
  const auto gain = [&](TermId term) { return (*shares)[term] - last.share(term); };
  for (const TermId term : greatest_gains(trend_candidates(graph, options), options.top, gain)) {
    trends.rows.push_back({summarize(graph, term), static_cast<std::size_t>(last.by_term[term]),
                           earlier.share(term), last.share(term), (*shares)[term]});
  }
  return trends;
}

}  // namespace

Trends forecast_trends(const Context& context, const Store& store, TrendOptions options) {
  renew_tags(context, store);
  if (const auto models =
          store.view() ? std::vector{choose_settings(context, store, {})} : list_models(store);
      !models.empty()) {
    options.until = options.until.value_or(models[0].info.until);
    options.horizon = options.horizon.value_or(models[0].info.horizon);
  }
  // The warnings are kept in the words of the front that asked.
  const std::string question = fmt::format(
      "{} {} {} {} {} {}\t{}", options.until.value_or(-1), options.horizon.value_or(Span()).months,
      options.top, options.rank == Rank::kLikely, message("<until>").text(context.wording),
      join(options.types, "\n"), join(options.within, "\n"));
  Trends trends;
  std::vector<std::string> warnings;
  Context listening = context;
  listening.on_warning = [&](std::string_view text) { warnings.emplace_back(text); };
  cache_of(store).slot_of(question).keep(
      "trends", [&] { trends = compute_trends(listening, store, options); }, trends, warnings);
  for (const auto& warning : warnings) context.warn(warning);
  return trends;
}

}  // namespace forelink
