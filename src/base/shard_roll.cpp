#include "base/shard_roll.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "forelink/error.h"

namespace forelink {

void check_shard(Shard shard) {
  parse_shard(fmt::format("{}/{}", shard.number, shard.count));
}

void ShardRoll::call(const std::string& name, Shard shard) {
  check_shard(shard);
  if (!names_.empty() && shard.count != count_) {
    throw Error(fmt::format("{} is one of {} shards, and {} one of {}. Name the shards of one job.", name,
                            shard.count, names_.begin()->second, count_));
  }
  count_ = shard.count;
  if (const auto [first, is_new] = names_.emplace(shard.number, name); !is_new) {
    throw Error(fmt::format("{} and {} are both shard {}/{}. Leave one out.", first->second, name,
                            shard.number, count_));
  }
}

void ShardRoll::require_all() const {
  std::vector<std::size_t> missing;
  for (std::size_t number = 1; number <= count_; ++number) {
    if (!names_.contains(number)) missing.push_back(number);
  }
  if (missing.empty()) return;
  throw Error(fmt::format("of the {} shards, these are missing: {}. Run them, and name them all.", count_,
                          fmt::join(missing, ",")));
}

}  // namespace forelink
