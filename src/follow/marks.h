#pragma once

#include <string>

#include "forecast/forecaster.h"
#include "forelink/follow.h"
#include "study/notes.h"

namespace forelink {

/// Returns a function from a spelling to the name that the model has for it. It keeps an unknown spelling.
CurrentName names_in(const Forecaster& forecaster);

/// Returns the pairs that are dismissed or known, the oldest first.
std::vector<MarkedPair> read_set_aside(const Store& store, const CurrentName& name);

/// Returns those of them that the query may leave out. A forecast from a past cut-off keeps them all, since
/// marks are made in hindsight and would change its record.
std::vector<MarkedPair> marks_for(const Store& store, const Forecaster& forecaster,
                                  const PredictOptions& query);

}  // namespace forelink
