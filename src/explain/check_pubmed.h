#pragma once

#include <span>

#include "forecast/forecaster.h"
#include "forelink/fetch.h"

namespace forelink {

/// Asks PubMed how many papers had both terms of each row by the cut-off. The store keeps the answers.
void check_pubmed(const Context& context, const Store& store, const Forecaster& forecaster,
                  std::span<Hypothesis> rows, const PubmedOptions& options);

}  // namespace forelink
