#pragma once

#include "forecast/forecaster.h"
#include "forelink/backtest.h"

// A track record is a query's ranking one horizon before the model's cut-off, judged by what came after.

namespace forelink {

/// Repeats the query itself, with a model that saw nothing later.
TrackRecord track_record(const Context& context, const Store& store, const PredictOptions& options);

/// Whether its terms have peers by their papers. Those of a relation, and new ones, do not.
bool has_term_record(const Target& target);

/// Repeats a query about a term for terms that then had about as many papers.
TermRecord term_record(const Context& context, const Store& store, const Forecaster& forecaster,
                       const PredictOptions& options, bool by_model);

/// Repeats a query about new terms for terms that were new then. Returns nothing if there were none, or if
/// the forecaster has no new terms that borrow their links.
std::optional<NewTermRecord> new_term_record(const Context& context, const Store& store,
                                             const Forecaster& forecaster, const PredictOptions& options);

}  // namespace forelink
