#pragma once

#include "forecast/forecaster.h"
#include "forelink/survey.h"

namespace forelink {

/// Returns the profile of the query's term, without its leads.
Profile profile_of(const Context& context, const Store& store, const Forecaster& forecaster,
                   const PredictOptions& options);

/// Whether the term is a check tag or a generic term, which goes with nearly any subject.
inline bool says_little(const TermFlaws& flaws, TermId term) {
  return flaws.has(term, Filter::kCheckTags) || flaws.has(term, Filter::kGeneric);
}

}  // namespace forelink
