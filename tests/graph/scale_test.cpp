#include <algorithm>
#include <cmath>

#include "base/spool.h"
#include "graph/backbone.h"
#include "graph/link_counter.h"
#include "support.h"

namespace forelink::test {
namespace {

TEST(Spool, GivesItsItemsBackAnyNumberOfTimesFromMemoryOrDisk) {
  for (const std::size_t memory : {0, 100, 1'000'000}) {
    Spool spool(memory);
    for (std::uint32_t k = 0; k < 50; ++k) {
      spool.write(std::string(k, 'x'));
      spool.write(std::vector(k % 7, k));
    }
    for (int round = 0; round < 2; ++round) {
      spool.rewind();
      for (std::uint32_t k = 0; k < 50; ++k) {
        ASSERT_EQ(spool.read(), std::string(k, 'x'));
        ASSERT_TRUE(std::ranges::equal(spool.read_numbers(), std::vector(k % 7, k)));
      }
    }
  }
}

TEST(LinkCounter, AgreesWithTheGraphInAnyMemory) {
  for (const std::size_t terms : {3, 70, 3000}) {
    const Corpus corpus = random_corpus(terms, 2000, terms);
    const Graph graph({}, corpus, kEndOfTime);
    for (const std::size_t memory : {0, 1'000'000}) {
      LinkCounter counter(memory);
      for (std::size_t paper = 0; paper < corpus.months.size(); ++paper)
        counter.add(corpus.mentions.row(paper));
      EXPECT_EQ(counter.links({}), graph.link_count());
      EXPECT_EQ(counter.linked_terms(), graph.size());
    }
  }
}

TEST(Backbone, KeepsEachTermsStrongestLinksFromBothEnds) {
  const Corpus corpus = random_corpus(200, 6000, 1);
  const Graph graph({}, corpus, kEndOfTime);
  const LinkWeights all({}, graph, {});
  const Backbone backbone({}, graph, {}, 5);
  const SparsityPattern& kept = *backbone.links();
  const LinkWeights selected = backbone.select(all);
  const auto strength = [&](TermId a, TermId b) {
    return all.values[*graph.link(a, b)] / std::sqrt(all.strengths[a] * all.strengths[b]);
  };
  EXPECT_LE(kept.columns.size(), 2 * 5 * graph.size());
  for (TermId a = 0; a < graph.size(); ++a) {
    for (auto entry = kept.starts[a]; entry < kept.starts[a + 1]; ++entry) {
      ASSERT_TRUE(std::ranges::binary_search(kept.row(kept.columns[entry]), a));
      ASSERT_EQ(selected.values[entry], all.values[*graph.link(a, kept.columns[entry])]);
    }
    for (const TermId b : graph.links().row(a)) {
      if (std::ranges::binary_search(kept.row(a), b)) continue;
      ASSERT_GE(
          std::ranges::count_if(kept.row(a), [&](TermId c) { return strength(a, c) >= strength(a, b); }), 5);
    }
  }
  EXPECT_EQ(affordable_links(graph, graph.links().columns.size()), 0U);
  EXPECT_EQ(affordable_links(graph, 10), 16U);
}

TEST(Memory, SizesAreReadAsPeopleWriteThem) {
  for (const auto* size : {"1.5G", "1536m", "1.5 GiB", "1.5gb", "1572864K"})
    EXPECT_EQ(parse_memory(size), 3U << 29U);
  for (const auto* size : {"", "8", "G", "-1G", "1M", "1e30T", "lots"})
    EXPECT_THROW(parse_memory(size), UsageError);
}

}  // namespace
}  // namespace forelink::test
