#pragma once

#include <span>
#include <vector>

#include "forecast/forecaster.h"
#include "forelink/shard.h"

namespace forelink {

// A query to its rows. The methods of `Study` with the same names describe each function.

Forecast predict(const Context& context, const Forecaster& forecaster, const PredictOptions& options);
ScoredShard score_shard(const Context& context, const Forecaster& forecaster, const PredictOptions& options,
                        Shard shard);
Forecast predict_from_shards(const Context& context, const Forecaster& forecaster,
                             const PredictOptions& options, std::span<const ScoredShard> shards);
Forecast predict_pairs(const Context& context, const Forecaster& forecaster,
                       const std::vector<TermPair>& pairs,
                       const std::optional<std::filesystem::path>& background_path);

}  // namespace forelink
