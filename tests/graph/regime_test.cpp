#include <cmath>
#include <map>
#include <set>

#include "graph/surge.h"
#include "graph/volume.h"
#include "support.h"

namespace forelink::test {
namespace {

constexpr std::uint32_t kTerms = 400;
constexpr std::uint32_t kTopicTerms = 12;

/// So many papers of three terms in each year from 2000. `bursts` adds papers on the last few terms alone.
Corpus corpus_of(const std::vector<int>& papers, const std::map<int, int>& bursts = {}) {
  Corpus corpus = random_corpus(kTerms, 0, 0);
  Random random(1);
  const auto add = [&](int year, int count, std::uint32_t among) {
    for (int paper = 0; paper < count; ++paper) {
      std::set<std::uint32_t> terms;
      while (terms.size() < 3)
        terms.insert(kTerms - 1 - static_cast<std::uint32_t>(random.uniform() * among));
      corpus.months.push_back(month_of(year));
      corpus.mentions.columns.insert(corpus.mentions.columns.end(), terms.begin(), terms.end());
      corpus.mentions.end_row();
    }
  };
  int year = 2000;
  for (const int count : papers) {
    add(year, count, kTerms);
    if (bursts.contains(year)) add(year, bursts.at(year), kTopicTerms);
    ++year;
  }
  return corpus;
}

Graph whole(const Corpus& corpus) {
  return {{}, corpus, corpus.months.back()};
}

TEST(Volume, ASteadyFieldStaysSteady) {
  const Corpus corpus = corpus_of(std::vector(30, 200));
  const Volume volume(whole(corpus), {24});
  EXPECT_EQ(volume.expected(), 400);
  EXPECT_EQ(volume.in_window(2), 400);
  EXPECT_EQ(volume.in_window(1), 200) << "the rest lies after the cut-off";
  EXPECT_NEAR(volume.at_pace(0), 400, 0.01);
}

TEST(Volume, GrowthGoesOnButFades) {
  const Corpus corpus = corpus_of({1000, 1100, 1210, 1331, 1464, 1611});
  EXPECT_NEAR(Volume(whole(corpus), {24}).expected(), 1611 * (std::pow(1.1, 0.9) + std::pow(1.1, 1.71)), 3);
}

TEST(Volume, AnIncompleteLastYearIsNoDecline) {
  const Corpus corpus = corpus_of({1500, 1500, 1500, 1500, 1500, 1500, 1500, 1500, 600});
  const Graph graph = whole(corpus);
  EXPECT_EQ(last_unit_share(graph, 12), 0.4);
  EXPECT_EQ(Volume(graph, {24}).expected(), 3000);
  EXPECT_NEAR(Volume(graph, {24}).at_pace(0), 3000, 50);
}

TEST(Volume, StrayDatesAndMissingYearsAreNoDecline) {
  for (const auto& [papers, strays] :
       std::vector<std::pair<std::vector<int>, int>>{{{200, 200, 200, 200, 200, 0, 1}, 2},
                                                     {{200, 200, 200, 200, 200, 80, 3}, 1},
                                                     {{200, 200, 200, 0, 0, 200}, 0}}) {
    const Corpus corpus = corpus_of(papers);
    const Volume volume(whole(corpus), {12});
    EXPECT_EQ(volume.stray_units(), strays);
    EXPECT_EQ(volume.expected(), 200);
  }
  const Corpus gap = corpus_of({200, 200, 200, 200, 0, 0, 200});
  EXPECT_NEAR(Volume(whole(gap), {12}).at_pace(1), 200, 3);
}

TEST(Volume, TheEndOfABurstIsNoIncompleteYear) {
  const Corpus corpus = corpus_of({1500, 1500, 1500, 1500}, {{2002, 1500}});
  EXPECT_EQ(last_unit_share(whole(corpus), 12), 1);
}

TEST(Surges, OnlyTheBurstIsDampedAndItsLinksTeachNothing) {
  const Corpus corpus = corpus_of(std::vector(8, 300), {{2007, 300}});
  const Graph graph = whole(corpus);
  const auto damping = damp_surges(graph, {24});
  for (std::size_t paper = 0; paper < 2100; ++paper) ASSERT_EQ(damping[paper], 1) << paper;
  EXPECT_GT(std::count(damping.begin() + 2100, damping.begin() + 2400, 1.0F), 295);
  for (std::size_t paper = 2400; paper < 2700; ++paper) ASSERT_LT(damping[paper], 0.5) << paper;

  const Graph earlier = graph.as_of({}, month_of(2005));
  auto links = earlier.new_links({}, graph, {24});
  const auto on_topic = [&] {
    return static_cast<std::size_t>(std::ranges::count_if(links, [&](Pair pair) {
      return std::min(earlier.corpus_term(pair.a), earlier.corpus_term(pair.b)) >= kTerms - kTopicTerms;
    }));
  };
  const std::size_t others = links.size() - on_topic();
  ASSERT_GT(on_topic(), 50);
  drop_surge_links(graph, damping, earlier, 0, links);
  EXPECT_LT(on_topic(), 15);
  EXPECT_GE(links.size() - on_topic(), others - 2);
}

TEST(Surges, AFieldThatGrowsEvenlyHasNone) {
  const Corpus corpus = corpus_of({400, 800, 1600, 3200});
  EXPECT_GT(std::ranges::count(damp_surges(whole(corpus), {24}), 1.0F), 5990);
}

}  // namespace
}  // namespace forelink::test
