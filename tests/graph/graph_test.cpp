#include <map>
#include <set>

#include "graph/graph.h"
#include "graph/timeline.h"
#include "support.h"

namespace forelink::test {
namespace {

/// When each pair of the corpus's terms first shared a paper.
std::map<Pair, Month> first_links(const Corpus& corpus) {
  std::map<Pair, Month> links;
  for (std::size_t paper = 0; paper < corpus.months.size(); ++paper) {
    for (const auto a : corpus.mentions.row(paper)) {
      for (const auto b : corpus.mentions.row(paper)) {
        if (a != b) links.emplace(Pair{a, b}, corpus.months[paper]);
      }
    }
  }
  return links;
}

TEST(Graph, HoldsExactlyTheLinksUpToItsCutoffAndThenTheNewOnes) {
  const Corpus corpus = random_corpus(200, 500, 1);
  const auto expected = first_links(corpus);
  const Month cutoff = month_of(2004);
  const Graph graph({}, corpus, cutoff);
  const auto gained = graph.new_links({}, corpus, {36});
  std::size_t seen = 0;
  for (TermId a = 0; a < graph.size(); ++a) {
    EXPECT_GT(graph.degree(a), 0U);
    EXPECT_GE(graph.degree(a > 0 ? a - 1 : 0), graph.degree(a));
    for (TermId b = 0; b < graph.size(); ++b) {
      const auto found = expected.find({graph.corpus_term(a), graph.corpus_term(b)});
      const Month month = found != expected.end() ? found->second : month_of(9999);
      const auto link = graph.link(a, b);
      ASSERT_EQ(link.has_value(), month <= cutoff);
      EXPECT_TRUE(!link || graph.first_linked()[*link] == month);
      EXPECT_EQ(std::ranges::binary_search(gained, Pair{a, b}),
                a < b && month > cutoff && month <= cutoff + 36);
      seen += link ? 1 : 0;
    }
  }
  EXPECT_EQ(seen, std::ranges::count_if(expected, [&](const auto& link) { return link.second <= cutoff; }));
  EXPECT_LT(graph.size(), corpus.terms.size());
}

TEST(Graph, AViewCannotReachPastItsCutoff) {
  const Corpus corpus = random_corpus(100, 400, 2);
  const Graph graph({}, corpus, month_of(2005));
  EXPECT_EQ(graph.as_of({}, month_of(2010)).fingerprint(), graph.fingerprint());
  const Graph earlier = graph.as_of({}, month_of(2003));
  EXPECT_NE(earlier.fingerprint(), graph.fingerprint());
  EXPECT_EQ(earlier.new_links({}, graph, {120}), earlier.new_links({}, corpus, {24}));
}

TEST(Timeline, TheDefaultHorizonFollowsTheBulkOfThePapers) {
  Corpus corpus = random_corpus(50, 600, 3);
  EXPECT_EQ(default_horizon(corpus).months, 24);
  std::fill_n(corpus.months.begin(), 10, month_of(1900));
  EXPECT_EQ(default_horizon(corpus).months, 24);
  for (std::size_t paper = 0; paper < 600; ++paper)
    corpus.months[paper] = month_of(2020, 1) + static_cast<int>(paper / 50);
  corpus.papers_with_month = 600;
  EXPECT_EQ(default_horizon(corpus).months, 2);
}

TEST(Graph, WithMinPapersALinkDatesFromTheLastOfThem) {
  Corpus corpus = random_corpus(60, 900, 3);
  corpus.min_papers = 3;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Month>> shared;
  for (std::size_t paper = 0; paper < corpus.months.size(); ++paper) {
    for (const auto a : corpus.mentions.row(paper)) {
      for (const auto b : corpus.mentions.row(paper)) shared[{a, b}].push_back(corpus.months[paper]);
    }
  }
  const Graph graph({}, corpus, month_of(2006));
  std::vector<Pair> expected;
  for (TermId a = 0; a < graph.size(); ++a) {
    for (TermId b = a + 1; b < graph.size(); ++b) {
      const auto& months = shared[{graph.corpus_term(a), graph.corpus_term(b)}];
      const Month third = months.size() < 3 ? kEndOfTime : months[2];
      const auto link = graph.link(a, b);
      EXPECT_EQ(link ? graph.first_linked()[*link] : kEndOfTime,
                third <= graph.cutoff() ? third : kEndOfTime);
      if (!link && third <= month_of(2009)) expected.push_back({a, b});
    }
  }
  EXPECT_GT(expected.size(), 10U);
  EXPECT_EQ(graph.new_links({}, corpus, {36}), expected);
}

}  // namespace
}  // namespace forelink::test
