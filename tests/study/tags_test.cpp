#include <gtest/gtest.h>

#include "study/store.h"

namespace forelink::test {
namespace {

TEST(StoredTags, ThoseOfAnEarlierTaggerAreNotCurrent) {
  const Store store("", Store::Mode::kOpenOrCreate);
  store.set_tags_current(true);
  EXPECT_TRUE(store.tags_are_current());
  Statement(store.database(), "REPLACE INTO settings VALUES (?, ?, ?)")
      .run_sealed(std::string_view("tags_are_current"), std::int64_t{1});
  EXPECT_FALSE(store.tags_are_current());
}

}  // namespace
}  // namespace forelink::test
