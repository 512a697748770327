#include "evaluate/test_window.h"

#include <fmt/format.h>

#include "base/message.h"
#include "forecast/default_cutoff.h"
#include "forecast/history.h"
#include "forecast/target_kind.h"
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
  const auto too_short = [&](std::string_view cause, const Message& remedy) {
    return ShortHistory(
        message("the history of {} is too short to backtest on {}: {}. Use a shorter <horizon>{}.",
                store.name(), describe_window(until, horizon), cause, remedy));
  };
  if (until + horizon.months - horizon.unit() >= last) {
    throw too_short(
        fmt::format("its {} end in {}", kind_of(options.relation)->words.records, format_cutoff(last)),
        message(" or an earlier <until>"));
  }
  if (until - horizon.months < timeline.first) {
    throw too_short(fmt::format("training needs a window of {} before that, and the first link dates from {}",
                                describe_span(horizon), format_cutoff(timeline.first)),
                    options.until ? message(" or a later <until>") : ", or add earlier papers");
  }
  return {until, horizon};
}

}  // namespace

TestWindow choose_window(const Context& context, const Store& store, const Corpus& all,
                         const BacktestOptions& options) {
  const auto [until, horizon] = covered_window(context, store, all, options);
  require_measurable(store, all, options);
  context.note(message("Backtesting with <until {}>{} and <horizon {}>{}, on the new links of {}.",
                       format_cutoff(until), options.until ? "" : " (the default)", format_span(horizon),
                       options.horizon ? "" : " (the default)", describe_window(until, horizon)));
  if (vocabulary_size(store) > 0) {
    context.note(
        "The vocabulary may be younger than the cut-off, and its descriptions may reflect later findings.");
  }
  warn_if_incomplete(context, all, until + horizon.months, horizon);
  return {until, horizon};
}

}  // namespace forelink
