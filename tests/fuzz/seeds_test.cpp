#include "fuzz/targets.h"
#include "support.h"

namespace forelink::test {
namespace {

TEST(FuzzTargets, FindSomethingInEachSeed) {
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const auto& seed : target.seeds) EXPECT_GT(target.run(seed), 0U) << target.name << ": " << seed;
  }
}

TEST(FuzzTargets, ThrowOnlyErrorsOnDamagedSeeds) {
  Random random(5);
  for (const FuzzTarget& target : fuzz_targets()) {
    for (std::size_t round = 0; round < 100; ++round) {
      std::string bytes = target.seeds[round % target.seeds.size()];
      bytes[random.below(bytes.size())] = static_cast<char>(random.below(256));
      bytes.erase(random.below(bytes.size()), random.below(8));
      const auto run = [&] {
        try {
          return target.run(bytes);
        } catch (const Error&) {
          return std::size_t{0};
        }
      };
      EXPECT_NO_THROW(run()) << target.name << ": " << bytes;
    }
  }
}

}  // namespace
}  // namespace forelink::test
