#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace forelink {

/// One of the parts into which a job is cut, so that each can run on another machine.
struct Shard {
  /// From 1 to `count`.
  std::size_t number = 1;
  std::size_t count = 1;
};

/// Reads "3/16". Throws `UsageError`.
Shard parse_shard(std::string_view text);

/// The best pairs of one shard of a query.
struct ScoredShard {
  /// Messages call the shard by this name, such as that of its file.
  std::string name;
  /// Only the version that wrote them reads them.
  std::string bytes;
};

}  // namespace forelink
