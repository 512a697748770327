#pragma once

#include "forecast/forecaster.h"
#include "forelink/explain.h"

namespace forelink {

/// Repeats a query about a term one horizon earlier, for terms that then had about as many papers.
TermRecord term_record(const Context& context, const Forecaster& forecaster, const PredictOptions& options,
                       bool by_model);

}  // namespace forelink
