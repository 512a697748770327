#pragma once

#include <span>
#include <vector>

#include "forecast/forecaster.h"
#include "forecast/term_finder.h"
#include "models/top_pairs.h"

namespace forelink {

/// Adds the terms to the forecaster. They borrow the links of similar terms, unless its model can place them
/// itself. Throws if that fails, or one has links already.
void add_new_terms(const Context& context, const Store& store, std::span<const NewTerm> asked,
                   Forecaster& forecaster);

/// Names the terms that the forecaster's placed term with this index borrows most from.
Placement placement_of(const Forecaster& forecaster, std::size_t index);

/// The best pairs that have one of the forecaster's new terms, which is `a` unless the options name another
/// term.
Ranking rank_new_terms(const Context& context, const Forecaster& forecaster, const PredictOptions& options);

/// Returns the first `count` partners that the query would list for one new term with these scores.
std::vector<TermId> best_partners(const Ranker& ranker, const Query& query, const PairFilter& filter,
                                  const Term& term, std::span<const float> scores, std::size_t count);

}  // namespace forelink
