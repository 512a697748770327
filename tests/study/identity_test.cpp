#include "study/identity.h"

#include <map>
#include <set>

#include "support.h"

namespace forelink::test {
namespace {

std::set<std::set<std::uint64_t>> groups_of(const std::vector<Identity>& records) {
  const auto roots = group_records(records, {}).roots;
  std::map<std::uint32_t, std::set<std::uint64_t>> keys;
  for (std::size_t k = 0; k < records.size(); ++k) keys[roots[k]].insert(records[k].key);
  std::set<std::set<std::uint64_t>> groups;
  for (const auto& [root, group] : keys) groups.insert(group);
  return groups;
}

TEST(Identity, RecordsJoinUnlessAnIdDisagrees) {
  const std::set<std::set<std::uint64_t>> expected{{1, 2, 3}, {4}, {5}, {6}, {7, 8}};
  EXPECT_EQ(groups_of({{.key = 1, .pmid = 11, .doi = 21, .scheme = IdScheme::kPmid},
                       {.key = 2, .doi = 21, .title = 31, .scheme = IdScheme::kScopus},
                       {.key = 3, .title = 31},
                       {.key = 4, .pmid = 12, .doi = 21, .scheme = IdScheme::kPmid},
                       {.key = 5, .title = 32, .scheme = IdScheme::kOther},
                       {.key = 6, .title = 32, .scheme = IdScheme::kOther},
                       {.key = 7, .pmid = 13, .scheme = IdScheme::kPmid},
                       {.key = 8, .pmid = 13, .scheme = IdScheme::kWebOfScience}}),
            expected);
}

TEST(Identity, GroupsIgnoreOrderAndNeverHoldTwoPmidsOrDois) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Identity> records;
    records.reserve(12);
    for (std::uint64_t key = 0; key < 12; ++key) {
      records.push_back({key, random.below(4), random.below(4), random.below(4),
                         static_cast<IdScheme>(3 + random.below(4))});
    }
    const auto groups = groups_of(records);
    for (const auto& group : groups) {
      std::set<std::uint64_t> pmids{0};
      std::set<std::uint64_t> dois{0};
      for (const auto key : group) {
        pmids.insert(records[key].pmid);
        dois.insert(records[key].doi);
      }
      ASSERT_LE(std::max(pmids.size(), dois.size()), 2U);
    }
    random.shuffle(std::span(records));
    ASSERT_EQ(groups_of(records), groups);
  }
}

TEST(Identity, OnlyATellingTitleCounts) {
  EXPECT_EQ(title_hash("Magnesium and migraine.", 1988), title_hash("MAGNESIUM AND MIGRAINE", 1988));
  EXPECT_NE(title_hash("Magnesium and migraine", 1988), title_hash("Magnesium and migraine", 1989));
  EXPECT_EQ(title_hash("Letter to the Editor", 1988), 0U);
  EXPECT_EQ(title_hash("Reply", 1988), 0U);
}

}  // namespace
}  // namespace forelink::test
