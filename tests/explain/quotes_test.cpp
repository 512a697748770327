#include "explain/quotes.h"

#include "support.h"

namespace forelink::test {
namespace {

TEST(Quotes, PreferOneSentenceWithBothTerms) {
  const Dictionary dictionary({{.name = "Aspirin"}, {.name = "Migraine"}}, {}, {});
  Tagger tagger(dictionary);
  const Quote both =
      quote(tagger, "Aspirin\nWe did it. Aspirin, vs. Placebo, eased migraines. So there.", 0, 1);
  EXPECT_EQ(both.text, "Aspirin, vs. Placebo, eased migraines.");
  EXPECT_EQ(both.marks, (decltype(both.marks){{0, 7}, {28, 37}}));
  EXPECT_EQ(quote(tagger, "On aspirin\nIt rained. Migraine fell", 0, 1).text,
            "On aspirin \u2026 Migraine fell");
  EXPECT_EQ(quote(tagger, "Nothing\n", 0, 1).text, "");
}

TEST(Quotes, TakeTheShortestSentenceAndMarkBytes) {
  const Dictionary dictionary({{.name = "Aspirin"}, {.name = "Migraine"}}, {}, {});
  Tagger tagger(dictionary);
  const Quote shortest =
      quote(tagger, "Aspirin was given for migraine in a long trial\n\u00DCber migraine: aspirin.", 0, 1);
  EXPECT_EQ(shortest.text, "\u00DCber migraine: aspirin.");
  EXPECT_EQ(shortest.marks, (decltype(shortest.marks){{6, 14}, {16, 23}}));
  const Quote apart = quote(tagger, "On aspirin\nMigraine fell", 0, 1);
  EXPECT_EQ(apart.marks, (decltype(apart.marks){{3, 10}, {15, 23}}));
  EXPECT_GT(shortest.strength, apart.strength);
  EXPECT_GT(apart.strength, quote(tagger, "On aspirin\n", 0, 1).strength);
}

}  // namespace
}  // namespace forelink::test
