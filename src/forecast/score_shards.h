#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "forelink/shard.h"
#include "models/top_pairs.h"

namespace forelink {

/// `job` is a hash of the model and the query.
std::string pack_shard(std::uint64_t job, Shard shard, std::span<const ScoredPair> pairs);

/// The pairs of all the shards, in no order. Throws unless each shard of the job is there once, and whole.
std::vector<ScoredPair> unpack_shards(std::uint64_t job, std::span<const ScoredShard> shards, TermId terms);

}  // namespace forelink
