#pragma once

#include <nanobind/nanobind.h>

#include "forelink/study.h"

// The options of each call, from a dictionary of the Python method's keywords. One that is absent or None
// keeps its default. A value of the wrong type raises TypeError, and one out of range `UsageError`.

namespace forelink::python {

IngestOptions ingest_options(const nanobind::dict& keywords);
TrainOptions train_options(const nanobind::dict& keywords);
ModelChoice model_choice(const nanobind::dict& keywords);
std::vector<NewTerm> new_terms(const nanobind::dict& keywords);
PredictOptions predict_options(const nanobind::dict& keywords);
ExplainOptions explain_options(const nanobind::dict& keywords);
PaperBacktestOptions backtest_options(const nanobind::dict& keywords);

}  // namespace forelink::python
