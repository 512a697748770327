#include "base/gaps.h"

#include "base/random.h"
#include "support.h"

namespace forelink::test {
namespace {

std::vector<std::uint32_t> numbers_in(std::span<const std::byte> bytes, std::uint32_t end = UINT32_MAX) {
  std::vector<std::uint32_t> numbers;
  visit_gaps(bytes, [&](std::uint32_t number) { numbers.push_back(number); }, end);
  return numbers;
}

TEST(Gaps, AscendingNumbersOfAnySizeReadBackUpToAnEnd) {
  Random random(1);
  for (unsigned bits = 1; bits < 32; ++bits) {
    std::vector<std::uint32_t> numbers(20);
    for (auto& number : numbers) number = static_cast<std::uint32_t>(random.below(std::size_t{1} << bits));
    std::ranges::sort(numbers);
    std::vector<std::byte> bytes;
    append_gaps(numbers, bytes);
    EXPECT_EQ(numbers_in(bytes), numbers);
    const std::uint32_t end = numbers[10];
    std::erase_if(numbers, [&](auto number) { return number >= end; });
    EXPECT_EQ(numbers_in(bytes, end), numbers);
  }
}

TEST(Gaps, BytesThatNeverEndANumberAreReadWithinTheirBounds) {
  const std::vector bytes(12, std::byte{0x80});
  EXPECT_THAT(numbers_in(bytes), testing::ElementsAre(0, 0, 0));
}

}  // namespace
}  // namespace forelink::test
