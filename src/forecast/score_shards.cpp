#include "forecast/score_shards.h"

#include <fmt/format.h>

#include <cstring>

#include "base/hash.h"
#include "base/message.h"
#include "base/shard_roll.h"

namespace forelink {
namespace {

constexpr std::string_view kMagic = "Forelink shard\n";

/// A shard's file is `kMagic`, this header, and then the pairs.
struct Header {
  /// The checksum covers every byte after it.
  std::uint64_t checksum = 0;
  std::uint64_t job = 0;
  std::uint64_t number = 0;
  std::uint64_t count = 0;
};

constexpr std::size_t kPairsBegin = kMagic.size() + sizeof(Header);

std::uint64_t shard_checksum(std::string_view bytes) {
  return hash_text(bytes.substr(kMagic.size() + sizeof(std::uint64_t)));
}

}  // namespace

std::string pack_shard(std::uint64_t job, Shard shard, std::span<const ScoredPair> pairs) {
  Header header{0, job, shard.number, shard.count};
  std::string bytes(kMagic);
  bytes.append(reinterpret_cast<const char*>(&header), sizeof(header));
  bytes.append(reinterpret_cast<const char*>(pairs.data()), pairs.size_bytes());
  header.checksum = shard_checksum(bytes);
  std::memcpy(&bytes[kMagic.size()], &header, sizeof(header));
  return bytes;
}

std::vector<ScoredPair> unpack_shards(std::uint64_t job, std::span<const ScoredShard> shards, TermId terms) {
  std::vector<ScoredPair> pairs;
  ShardRoll roll;
  for (const auto& [name, bytes] : shards) {
    if (!bytes.starts_with(kMagic))
      throw Error(
          message("{} is not a scored shard. Name the files that [predict <shard>|the shards] wrote.", name));
    const auto damaged = [&, &file = name] {
      return Error(fmt::format("{} is damaged or truncated. Run its shard again.", file));
    };
    if (bytes.size() < kPairsBegin || (bytes.size() - kPairsBegin) % sizeof(ScoredPair) != 0) throw damaged();
    Header header;
    std::memcpy(&header, &bytes[kMagic.size()], sizeof(header));
    if (header.checksum != shard_checksum(bytes)) throw damaged();
    if (header.job != job) {
      throw Error(
          fmt::format("{} was scored for another model or query. Give every shard and this command the same "
                      "study and flags, and do not train in between.",
                      name));
    }
    roll.call(name, {header.number, header.count});
    for (auto at = kPairsBegin; at < bytes.size(); at += sizeof(ScoredPair)) {
      std::memcpy(&pairs.emplace_back(), &bytes[at], sizeof(ScoredPair));
      if (pairs.back().pair.sorted().b >= terms) throw damaged();
    }
  }
  roll.require_all();
  return pairs;
}

}  // namespace forelink
