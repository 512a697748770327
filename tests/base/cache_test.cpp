#include "base/cache.h"

#include <fstream>

#include "support.h"

namespace forelink::test {
namespace {

struct Prepared {
  FlatArray<float> numbers;
  std::vector<std::string> names;
  std::map<int, std::optional<std::string>> notes;
  std::vector<bool> flags;

  bool operator==(const Prepared&) const = default;
};
FORELINK_PACK(Prepared, numbers, names, notes, flags)

Prepared random_prepared(std::uint64_t seed) {
  Random random(seed);
  Prepared made;
  for (auto left = random.below(40); left > 0; --left) made.numbers.push_back(random.symmetric(1));
  for (auto left = random.below(5); left > 0; --left) {
    made.names.emplace_back(random.below(9), static_cast<char>(random.below(256)));
    made.notes[static_cast<int>(left)] = left % 2 == 0 ? std::optional(made.names.back()) : std::nullopt;
    made.flags.push_back(random.below(2) == 0);
  }
  return made;
}

/// Counts how often a part had to be made.
struct CountedCache {
  Prepared get(std::uint64_t key, std::uint64_t seed) {
    return Cache(folder.path(""), key, [&] { return may_write; }).get("part", [&] {
      ++made;
      return random_prepared(seed);
    });
  }

  Folder folder;
  int made = 0;
  bool may_write = true;
};

TEST(Cache, APartIsMadeOnceForItsKeyAndReadsBackTheSame) {
  CountedCache cache;
  for (int seed = 0; seed < 50; ++seed) {
    const auto key = static_cast<std::uint64_t>(seed);
    EXPECT_EQ(cache.get(key, key), random_prepared(key));
    EXPECT_EQ(cache.get(key, key + 1), random_prepared(key));
    EXPECT_EQ(cache.made, seed + 1);
  }
}

TEST(Cache, APartOfSeveralWritesReadsBackTheSame) {
  const Folder folder;
  const Cache cache(folder.path(""), 1, [] { return true; });
  Random random(1);
  Prepared large;
  while (large.numbers.size() < 300'001) large.numbers.push_back(random.symmetric(1));
  EXPECT_TRUE(cache.get("part", [&] { return large; }) == large);
  EXPECT_TRUE(cache.get("part", [] { return Prepared(); }) == large);
}

TEST(Cache, APartWithAnyByteChangedOrCutOffIsMadeAgain) {
  CountedCache cache;
  const Prepared right = cache.get(1, 3);
  std::ifstream file(cache.folder.path("part"), std::ios::binary);
  const std::string whole(std::istreambuf_iterator<char>(file), {});
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string changed = whole;
    changed[place] = static_cast<char>(~changed[place]);
    for (const std::string& damaged : {changed, whole.substr(0, place)}) {
      (void)cache.folder.write("part", damaged);
      cache.made = 0;
      EXPECT_EQ(cache.get(1, 3), right);
      EXPECT_EQ(cache.made, 1);
    }
  }
}

TEST(Cache, AMappedArrayCanChangeAndGrowWithoutChangingTheFile) {
  CountedCache cache;
  const Prepared right = cache.get(1, 3);
  ASSERT_FALSE(right.numbers.empty());
  Prepared mapped = cache.get(1, 3);
  mapped.numbers[0] += 1;
  mapped.numbers.resize(100'000);
  EXPECT_EQ(mapped.numbers[0], right.numbers[0] + 1);
  EXPECT_EQ(cache.get(1, 3), right);
  EXPECT_EQ(cache.made, 1);
}

TEST(Cache, NothingIsKeptOfAStateThatHasPassed) {
  CountedCache cache;
  cache.may_write = false;
  EXPECT_EQ(cache.get(1, 3), random_prepared(3));
  EXPECT_TRUE(std::filesystem::is_empty(cache.folder.path("")));
}

TEST(Cache, QuestionsThatShareASlotNeverShareAnAnswer) {
  const Folder folder;
  const Cache cache(folder.path(""), 1, [] { return true; });
  for (int asked = 0; asked < 1200; ++asked) {
    const int number = asked % 600;
    EXPECT_EQ(cache.remember("answer", std::to_string(number), [&] { return number; }), number);
  }
  EXPECT_LE(std::distance(std::filesystem::directory_iterator(folder.path("")), {}), 256);
}

}  // namespace
}  // namespace forelink::test
