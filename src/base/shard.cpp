#include "forelink/shard.h"

#include <fmt/format.h>

#include "base/text.h"
#include "forelink/error.h"

namespace forelink {

Shard parse_shard(std::string_view text) {
  constexpr std::int64_t kMostShards = 100'000;
  const auto slash = text.find('/');
  const auto number = parse_whole(text.substr(0, slash));
  const auto count = slash == std::string_view::npos ? std::nullopt : parse_whole(text.substr(slash + 1));
  if (!number || !count || *number < 1 || *number > *count || *count > kMostShards) {
    throw UsageError(
        fmt::format("'{}' is not a shard. Give its number, from 1, and how many there are: 3/16.", text));
  }
  return {static_cast<std::size_t>(*number), static_cast<std::size_t>(*count)};
}

}  // namespace forelink
