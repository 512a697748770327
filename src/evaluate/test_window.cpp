#include "evaluate/test_window.h"

#include <fmt/format.h>

#include "forecast/default_cutoff.h"
#include "forecast/history.h"
#include "forelink/error.h"
#include "options/model_settings.h"
#include "study/load_corpus.h"
#include "study/stored_vocabulary.h"

namespace forelink {
namespace {

TestWindow covered_window(const Context& context, const Store& store, const Corpus& all,
                          const BacktestOptions& options) {
  const Timeline timeline = require_links(store, all, std::nullopt);
  const Month last = choose_cutoff(options.until ? Context() : context, store, all, options.relation);
  Span horizon = choose_horizon(store, all, options.horizon, last);
  if (options.until && !options.horizon) {
    const Corpus past = load_corpus(context, store, *options.until);
    require_links(store, past, options.until);
    horizon = default_horizon(past);
  }
  require_history(store, timeline, horizon);
  const Month until = options.until.value_or(last - horizon.months);
  const auto too_short = [&](std::string_view cause, std::string_view remedy) {
    return ShortHistory(
        fmt::format("the history of {} is too short to backtest on {}: {}. Use a shorter --horizon{}.",
                    store.name(), describe_window(until, horizon), cause, remedy));
  };
  if (until + horizon.months - horizon.unit() >= last) {
    throw too_short(fmt::format("its {} end in {}", options.relation.empty() ? "papers" : "statements",
                                format_cutoff(last)),
                    " or an earlier --until");
  }
  if (until - horizon.months < timeline.first) {
    throw too_short(fmt::format("training needs a window of {} before that, and the first link dates from {}",
                                describe_span(horizon), format_cutoff(timeline.first)),
                    options.until ? " or a later --until" : ", or add earlier papers");
  }
  return {until, horizon};
}

}  // namespace

TestWindow choose_window(const Context& context, const Store& store, const Corpus& all,
                         const BacktestOptions& options) {
  const auto [until, horizon] = covered_window(context, store, all, options);
  require_measurable(store, all, options);
  context.note(fmt::format("Backtesting with --until {}{} and --horizon {}{}, on the new links of {}.",
                           format_cutoff(until), options.until ? "" : " (the default)", format_span(horizon),
                           options.horizon ? "" : " (the default)", describe_window(until, horizon)));
  if (vocabulary_size(store) > 0) {
    context.note(
        "The vocabulary may be younger than the cut-off, and its descriptions may reflect later findings.");
  }
  warn_if_incomplete(context, all, until + horizon.months, horizon);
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

}  // namespace forelink
