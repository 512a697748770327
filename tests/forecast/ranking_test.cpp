#include <numeric>
#include <set>

#include "evaluate/strict/strict.h"
#include "forecast/bridges.h"
#include "forecast/census.h"
#include "forecast/ranking.h"
#include "forecast/targets/link_scores.h"
#include "forecast/targets/shared_papers.h"
#include "models/baselines.h"
#include "support.h"

namespace forelink::test {
namespace {

/// The members of a `Query` that the tests set, which a derived struct cannot take by name.
struct Asked {
  std::vector<TermId> terms;
  std::vector<std::string> kinds;
  std::size_t top = 0;
  Rank rank = Rank::kLikely;
  std::set<Filter> keep;

  [[nodiscard]] Query query() const {
    Query query{{}, terms};
    std::tie(query.types, query.top, query.rank, query.keep) = std::tie(kinds, top, rank, keep);
    return query;
  }
};

std::vector<Pair> pairs_of(const std::vector<ScoredPair>& ranked) {
  std::vector<Pair> pairs(ranked.size());
  std::ranges::transform(ranked, pairs.begin(), &ScoredPair::pair);
  return pairs;
}

/// The parameter picks a baseline. Degree product has many ties, and its top is crowded by a few terms.
class Ranking : public testing::TestWithParam<std::size_t> {
 protected:
  Ranking() {
    std::vector<Pair> pairs;
    for (TermId a = 0; a < graph.size(); ++a) {
      for (TermId b = a + 1; b < graph.size(); ++b) {
        if (!graph.link(a, b)) pairs.push_back({a, b});
      }
    }
    const auto values = scores.score({}, pairs);
    for (std::size_t k = 0; k < pairs.size(); ++k) all.push_back({values[k], pairs[k]});
    std::ranges::sort(all, RankOrder(5));
  }

  [[nodiscard]] std::vector<Pair> ranked(const Asked& asked) const {
    return pairs_of(rank({.threads = 2}, scores, asked.query()).pairs);
  }

  [[nodiscard]] std::vector<bool> find_hubs() const {
    std::vector<bool> hubs;
    for (TermId id = 0; id < graph.size(); ++id) hubs.push_back(target.flaws().has(id, Filter::kHubs));
    return hubs;
  }

  Corpus corpus = random_corpus(520, 2500, 1);
  Graph graph{{}, corpus, month_of(2008)};
  SharedPapers target{graph, {36}};
  LinkScores scores{target, RankOrder(5), baselines()[GetParam()].make({}, graph, {36})};
  std::vector<ScoredPair> all;
};

TEST_P(Ranking, LikelyIsThePlainOrder) {
  auto expected = pairs_of(all);
  EXPECT_EQ(ranked({.top = SIZE_MAX}), expected);
  expected.resize(777);
  EXPECT_EQ(ranked({.top = 777}), expected);
}

TEST_P(Ranking, UsefulIsThePlainOrderFilteredAndCapped) {
  const auto hubs = find_hubs();
  EXPECT_GE(std::ranges::count(hubs, true), graph.size() / 50);
  std::vector<int> rows(graph.size());
  std::vector<Pair> expected;
  for (const auto [a, b] : pairs_of(all)) {
    if (std::min(graph.term_papers().row(a).size(), graph.term_papers().row(b).size()) < 3) continue;
    if (hubs[a] || hubs[b] || graph.corpus_term(a) / 4 == graph.corpus_term(b) / 4 || rows[a] == 3 ||
        rows[b] == 3)
      continue;
    ++rows[a];
    ++rows[b];
    expected.push_back({a, b});
  }
  const auto keep = parse_filters("crowd");
  EXPECT_EQ(ranked({.top = 100'000, .rank = Rank::kUseful, .keep = keep}), expected);
  // With degree product, this many rows use up the first pool.
  expected.resize(500);
  EXPECT_EQ(ranked({.top = 500, .rank = Rank::kUseful, .keep = keep}), expected);
}

TEST_P(Ranking, NothingBindsTheTermThatWasAskedAbout) {
  const auto hubs = find_hubs();
  const auto hub = static_cast<TermId>(std::ranges::find(hubs, true) - hubs.begin());
  const auto pairs = ranked({.terms = {hub}, .kinds = {"Drugs"}, .top = 30, .rank = Rank::kUseful});
  ASSERT_EQ(pairs.size(), 30U);
  for (const auto [a, b] : pairs) {
    EXPECT_TRUE(a == hub && !graph.link(a, b) && graph.term(b).kinds[0] == "drug");
  }
  EXPECT_EQ(ranked({.terms = {hub}, .top = SIZE_MAX}).size(), graph.size() - 1 - graph.degree(hub));
}

TEST_P(Ranking, TheHubsOfAKindThatWasAskedForStay) {
  Asked asked{.kinds = {"drug", "disease"}, .top = 50, .rank = Rank::kUseful};
  const auto pairs = ranked(asked);
  const auto hubs = find_hubs();
  EXPECT_TRUE(std::ranges::any_of(pairs, [&](Pair pair) { return hubs[pair.a] || hubs[pair.b]; }));
  asked.keep = {Filter::kHubs};
  EXPECT_EQ(ranked(asked), pairs);
}

TEST_P(Ranking, WithEveryFilterOffUsefulIsLikely) {
  EXPECT_EQ(
      ranked({.top = 300, .rank = Rank::kUseful, .keep = parse_filters("hubs, siblings,Repeats,thin,crowd")}),
      ranked({.top = 300}));
}

TEST_P(Ranking, AGroupHasEachUnlinkedPartnerOnceAtItsBest) {
  const std::vector<TermId> group{20, 50, 300};
  std::vector<std::pair<TermId, float>> expected;
  for (const auto& [score, pair] : all) {
    const TermId partner = std::ranges::count(group, pair.a) > 0 ? pair.b : pair.a;
    const bool is_free =
        std::ranges::none_of(group, [&](TermId own) { return own == partner || graph.link(own, partner); });
    if (is_free && std::ranges::count(group, pair.a + pair.b - partner) > 0 &&
        std::ranges::count(expected, partner, &std::pair<TermId, float>::first) == 0)
      expected.emplace_back(partner, score);
  }
  const auto rows = rank({}, scores, Asked{.terms = group, .top = SIZE_MAX}.query()).pairs;
  ASSERT_EQ(rows.size(), expected.size());
  for (const auto& [score, pair] : rows)
    EXPECT_NEAR(score, std::ranges::find(expected, pair.b, &std::pair<TermId, float>::first)->second,
                1e-4 * score);
}

TEST_P(Ranking, TheCensusGivesAnyPairsRank) {
  const Census census({.threads = 2}, scores, 1000);
  for (const std::size_t place : {0, 500, 999})
    EXPECT_EQ(census.rank_of(all[place]), std::pair(place + 1, true));
  Matrices matrices;
  census.store(matrices);
  const Census stored = Census::take(matrices, target).value();
  EXPECT_TRUE(matrices.empty());
  EXPECT_EQ(pairs_of(stored.top()), pairs_of(census.top()));
  EXPECT_EQ(stored.rank_of(all[3000]), census.rank_of(all[3000]));
  EXPECT_FALSE(census.rank_of(all[3000]).second);
}

TEST_P(Ranking, PopularityIsRightOnAverageWhereItWasFitted) {
  const Graph before = graph.as_of({}, month_of(2005));
  const Popularity popularity(graph, {36});
  double expected = 0;
  for (const auto& each : all) expected += popularity.probability(each.pair);
  EXPECT_NEAR(expected / static_cast<double>(before.new_links({}, corpus, {36}).size()), 1, 0.35);
  EXPECT_GT(popularity.probability({0, 1}), 5 * popularity.probability({400, 401}));
}

TEST_P(Ranking, TwoKindsGiveOneTermOfEachInThatOrder) {
  const auto pairs = ranked({.kinds = {"disease", "drug"}, .top = 200});
  ASSERT_EQ(pairs.size(), 200U);
  for (const auto [a, b] : pairs)
    EXPECT_EQ(graph.term(a).kinds[0] + " " + graph.term(b).kinds[0], "disease drug");
  EXPECT_THAT([&] { (void)ranked({.kinds = {"gene"}, .top = 1}); }, fails_with("disease, drug"));
}

TEST_P(Ranking, TheStrictProtocolMatchesACountOverTheSortedList) {
  const auto new_links = graph.new_links({}, corpus, {36});
  const auto row = evaluate_strictly({.threads = 2}, "", scores, ScoreKind::kLogit, {new_links}, 5).row;
  const auto links = static_cast<double>(new_links.size());
  const auto is_hit = [&](const ScoredPair& each) {
    return std::ranges::binary_search(new_links, each.pair);
  };
  EXPECT_DOUBLE_EQ(row.precision[1], std::count_if(all.begin(), all.begin() + 1000, is_hit) / 1000.0);

  std::vector<double> hits_before{0};
  for (const auto& each : all) hits_before.push_back(hits_before.back() + (is_hit(each) ? 1 : 0));
  double auc = 0;
  double average_precision = 0;
  double expected = 0;
  std::vector<int> listed(graph.size());
  double partner_hits = 0;
  std::set<TermId> gainers;
  for (const auto& each : all) {
    expected += probability_of(each.score);
    for (const TermId term : {each.pair.a, each.pair.b}) {
      if (listed[term]++ < 10 && is_hit(each)) ++partner_hits;
      if (is_hit(each)) gainers.insert(term);
    }
    if (!is_hit(each)) continue;
    const auto tie = std::ranges::equal_range(all, each.score, std::greater(), &ScoredPair::score);
    const auto begin = tie.begin() - all.begin();
    const auto end = tie.end() - all.begin();
    average_precision += hits_before[end] / end / links;
    auc += (1 - ((begin - hits_before[begin] + end - hits_before[end]) / 2 / (all.size() - links))) / links;
  }
  EXPECT_NEAR(row.auc, auc, 1e-9);
  EXPECT_NEAR(row.average_precision, average_precision, 1e-9);
  EXPECT_NEAR(row.term_precision, partner_hits / 10 / gainers.size(), 1e-9);
  for (const auto& bin : row.calibration) expected -= bin.expected;
  EXPECT_NEAR(expected, 0, 1e-3);
}

INSTANTIATE_TEST_SUITE_P(Baselines, Ranking, testing::Values(1, 2));

TEST(GuidedSearch, ItFindsNearlyAllOfTheExactListAtAnyThreadOrShardCount) {
  const Corpus corpus = random_corpus(2400, 7000, 2);
  const Graph graph({}, corpus, month_of(2011));
  const SharedPapers target(graph, {24});
  const LinkScores scores(target, RankOrder(0), train_scorer({}, find_model("walk"), graph, {{24}}));
  Query query = Asked{.top = 60'000}.query();
  query.prune = false;
  const auto exact = rank({}, scores, query).pairs;
  query.top = kGuidedDepth;
  query.prune = true;
  const auto guided = rank({.threads = 1}, scores, query).pairs;
  std::vector<ScoredPair> kept;
  std::ranges::set_intersection(guided, std::span(exact).first(kGuidedDepth), std::back_inserter(kept),
                                scores.order());
  EXPECT_GE(kept.size(), kGuidedDepth * 99 / 100);

  auto swept = search_shard({.threads = 3}, scores, query, {1, 2});
  std::ranges::copy(search_shard({.threads = 2}, scores, query, {2, 2}), std::back_inserter(swept));
  EXPECT_EQ(pairs_of(rank({}, scores, query, swept).pairs), pairs_of(guided));

  const Census census({}, scores);
  for (const std::size_t place : {20'000, 59'000})
    EXPECT_NEAR(static_cast<double>(census.rank_of(exact[place]).first) / place, 1, 0.25);
}

TEST(Bridges, ASpecificTieBeatsATermThatIsEverywhere) {
  Corpus corpus = random_corpus(30, 0, 0);
  const auto add = [&](TermId a, TermId b) {
    corpus.months.push_back(month_of(2000));
    corpus.mentions.columns.insert(corpus.mentions.columns.end(), {a, b});
    corpus.mentions.end_row();
  };
  for (TermId term = 2; term < 30; ++term) add(0, term);
  add(1, 2);
  add(1, 3);
  const Graph graph({}, corpus, month_of(2000));
  const TermFlaws flaws(graph);
  const auto found = BridgeFinder({}, graph, flaws).find({*graph.find(2), *graph.find(3)}, 3);
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(std::pair(found[0].term, found[1].term), std::pair(*graph.find(1), *graph.find(0)));
}

}  // namespace
}  // namespace forelink::test
