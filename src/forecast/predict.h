#pragma once

#include <span>
#include <vector>

#include "forecast/forecaster.h"
#include "forelink/follow.h"
#include "forelink/shard.h"
#include "study/notes.h"

namespace forelink {

/// Returns the pair as a forecast would list it, if both names are terms of the model.
std::optional<Pair> pair_named(const Forecaster& forecaster, const std::string& a, const std::string& b);
/// Returns what a mark stands for in the model's forecasts. One for all relations has no direction, and one
/// for another relation stands for nothing.
std::vector<std::optional<Pair>> pairs_marked(const Forecaster& forecaster, const SavedPair& pair);

// A query to its rows. The methods of `Study` with the same names describe each function. The `marks` are the
// pairs that a useful ranking leaves out as dismissed or known.

Forecast predict(const Context& context, const Store& store, const Forecaster& forecaster,
                 const PredictOptions& options, std::span<const MarkedPair> marks,
                 std::span<const ScoredShard> shards = {});
ScoredShard score_shard(const Context& context, const Store& store, const Forecaster& forecaster,
                        const PredictOptions& options, Shard shard);
Forecast predict_pairs(const Context& context, const Forecaster& forecaster,
                       const std::vector<TermPair>& pairs,
                       const std::optional<std::filesystem::path>& background_path,
                       const Store* texts = nullptr);

}  // namespace forelink
