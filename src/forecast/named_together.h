#pragma once

#include <optional>
#include <span>
#include <string>

#include "forecast/forecaster.h"

namespace forelink {

/// Returns the `uncounted_mentions` of the forecaster's corpus. They are found once, and kept in the cache.
const SparsityPattern& uncounted_mentions_of(const Context& context, const Store& store,
                                             const Forecaster& forecaster);

/// With a vocabulary, the tagger does not look for the papers' other keywords, so a text may name both terms
/// of an unlinked pair. Returns a warning that lists such rows, if there are any.
std::optional<std::string> describe_named_together(const Context& context, const Store& store,
                                                   const Forecaster& forecaster,
                                                   std::span<const ScoredPair> rows);

}  // namespace forelink
