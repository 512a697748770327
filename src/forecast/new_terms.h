#pragma once

#include <span>
#include <vector>

#include "forecast/forecaster.h"
#include "forecast/term_finder.h"
#include "models/top_pairs.h"

namespace forelink {

/// Adds the terms to the forecaster. Throws if its model cannot place one, or one has links already.
void add_new_terms(const Context& context, const Store& store, std::span<const NewTerm> asked,
                   Forecaster& forecaster);

/// The best pairs that have one of the forecaster's new terms, which is `a` unless the options name another
/// term.
Ranking rank_new_terms(const Context& context, const Forecaster& forecaster, const PredictOptions& options);

}  // namespace forelink
