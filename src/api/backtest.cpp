#include "forelink/study.h"

#include "base/message.h"
#include "base/progress.h"
#include "evaluate/paper/paper_backtest.h"
#include "evaluate/strict/backtest.h"
#include "evaluate/strict/track_record.h"
#include "forecast/renewal.h"
#include "forecast/views.h"
#include "study/load_statements.h"

namespace forelink {

Backtest Study::backtest(const BacktestOptions& options) const {
  renew_tags(context_, *store_);
  Backtest backtest =
      backtest_strictly(context_, Store(*store_, view_of_topic(*store_, options.within)), options);
  backtest.has_trials = holds_trials(*store_);
  if (backtest.has_trials) context_.warn(kTrialsCaveat);
  return backtest;
}

PaperBacktest Study::backtest_paper(const PaperBacktestOptions& options) const {
  if (!options.relation.empty() || !options.within.empty())
    throw UsageError(
        message("the paper protocol has no relations and no fields. Leave out <protocol paper>."));
  renew_tags(context_, *store_);
  if (holds_trials(*store_)) context_.warn(kTrialsCaveat);
  return forelink::backtest_paper(context_, *store_, options);
}

TrackRecord Study::track_record(const PredictOptions& given) const {
  PredictOptions options = given;
  options.background = choose_background(without_remarks(context_), *store_, given.background);
  TrackRecord record = forelink::track_record(
      context_, Store(*store_, view_for(without_remarks(context_), *store_, choice_of(options))), options);
  record.has_trials = holds_trials(*store_);
  return record;
}

TermRecord Study::term_record(const Forecaster& forecaster, const PredictOptions& given,
                              bool by_model) const {
  PredictOptions options = given;
  options.background = choose_background(without_remarks(context_), *store_, given.background);
  return forelink::term_record(context_, Store(*store_, forecaster.view), forecaster, options, by_model);
}

bool has_term_record(const Forecaster& forecaster) {
  return has_term_record(forecaster.target());
}

}  // namespace forelink
