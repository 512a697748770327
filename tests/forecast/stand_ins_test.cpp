#include "forecast/stand_ins.h"

#include "support.h"

namespace forelink::test {
namespace {

TEST(StandIns, AHeadingThatOnlyAccompaniesANewerSubstanceIsOne) {
  Corpus corpus;
  corpus.keys = {"a", "b", "c", "d"};
  corpus.terms = {{.name = "Mapped to", .id = "D000001", .kinds = {"chemical"}},
                  {.name = "New drug", .id = "C000002", .kinds = {"drug", "chemical"}},
                  {.name = "Comparator", .id = "D000003", .kinds = {"drug", "chemical"}},
                  {.name = "Disease", .id = "D000004", .kinds = {"disease"}}};
  for (std::uint32_t paper = 0; paper < 10; ++paper) {
    corpus.months.push_back(2000 * 12);
    corpus.mentions.columns.insert(corpus.mentions.columns.end(), {0, 1});
    if (paper < 3) corpus.mentions.columns.push_back(2);
    corpus.mentions.columns.push_back(3);
    corpus.mentions.end_row();
    corpus.records.columns.push_back(paper + 1);
    corpus.records.end_row();
  }
  EXPECT_THAT(find_stand_ins(Graph({}, corpus, 2001 * 12)), testing::ElementsAre(0));
}

}  // namespace
}  // namespace forelink::test
