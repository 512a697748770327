#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "forelink/shard.h"

namespace forelink {

/// Throws `UsageError` unless the number is from 1 to the count.
void check_shard(Shard shard);

/// Checks that each shard of a job turns up once.
class ShardRoll {
 public:
  /// Throws if the shard has turned up before, or its job has another number of them.
  void call(const std::string& name, Shard shard);
  /// Throws, with the numbers of those that are missing.
  void require_all() const;

 private:
  std::size_t count_ = 0;
  std::map<std::size_t, std::string> names_;
};

}  // namespace forelink
