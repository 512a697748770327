#include "models/placement/placer.h"

#include <fmt/format.h>

#include <numeric>

#include "models/scorer.h"
#include "support.h"

namespace forelink::test {
namespace {

constexpr Span kPlacingHorizon{24};
constexpr std::array kFamilies{"statin cholesterol", "triptan headache", "opioid analgesic",
                               "antihistamine allergy"};
constexpr std::uint32_t kTermsPerYear = 24;

/// Each year brings new terms. Each is studied with two earlier ones of its family, which its description
/// names.
Corpus corpus_of_families() {
  Corpus corpus;
  Random random(0);
  for (std::uint32_t k = 0; k < 10 * kTermsPerYear; ++k) {
    Term& term = corpus.terms.emplace_back();
    term.name = corpus.keys.emplace_back(fmt::format("T{:03}", k));
    term.description = kFamilies[k % kFamilies.size()];
    if (k < kTermsPerYear) continue;
    for (int paper = 0; paper < 2; ++paper) {
      const auto partner = static_cast<std::uint32_t>((random.below(kTermsPerYear / 4) * 4) + (k % 4));
      corpus.months.push_back(month_of(2000 + static_cast<int>(k / kTermsPerYear)));
      corpus.mentions.columns.insert(corpus.mentions.columns.end(), {partner, k});
      corpus.mentions.end_row();
    }
  }
  return corpus;
}

class Placing : public testing::Test {
 protected:
  [[nodiscard]] std::vector<std::string> best_families(const PlacedTerm& placed) const {
    std::vector<float> chances(graph.size());
    std::ranges::transform(placed.scores, chances.begin(), probability_of);
    std::vector<std::string> families;
    for (const TermId term : places_of_largest(chances, 6)) families.push_back(graph.term(term).description);
    return families;
  }

  Corpus corpus = corpus_of_families();
  Graph graph{{}, corpus, month_of(2009)};
  Placer placer{{}, graph, kPlacingHorizon};
};

TEST_F(Placing, ADescriptionFindsItsFamilyByPartsOfWords) {
  const PlacedTerm placed = placer.place({.name = "New", .description = "Much like sumatriptan"});
  EXPECT_THAT(best_families(placed), testing::Each(kFamilies[1]));
  ASSERT_FALSE(placed.similar.empty());
  for (const NearTerm& near : placed.similar) EXPECT_EQ(graph.term(near.term).description, kFamilies[1]);
}

TEST_F(Placing, RelatedTermsStandInForADescription) {
  const TermId related = graph.find(std::string("T102")).value_or(0);
  const PlacedTerm placed = placer.place({.name = "Statin"}, {&related, 1});
  EXPECT_THAT(best_families(placed), testing::Each(kFamilies[2]));
  ASSERT_GT(placed.similar.size(), 1U);
  EXPECT_EQ(placed.similar[0].term, related);
  EXPECT_FALSE(placed.similar[0].similarity);
}

TEST_F(Placing, TheProbabilitiesAddUpToTheLinksThatNewTermsGot) {
  double links = 0;
  for (const float score : placer.place({.name = "New", .description = kFamilies[0]}).scores)
    links += probability_of(score);
  // Two draws from six partners give 11/6 different ones.
  EXPECT_NEAR(links, 11.0 / 6, 0.25);
}

TEST_F(Placing, TwoNewTermsOfOneFamilyMeetSoonerThanOthers) {
  const auto place = [&](std::size_t family) {
    return placer.place({.name = "New", .description = kFamilies[family]});
  };
  EXPECT_GT(placer.score_between(place(0), place(0)), placer.score_between(place(0), place(1)));
  EXPECT_EQ(placer.score_between(place(0), place(1)), placer.score_between(place(1), place(0)));
}

TEST_F(Placing, AnEarlierMonthShowsNoLaterTermOrPaper) {
  const Month then = month_of(2005);
  const Graph earlier = graph.as_of({}, then);
  const Comparison comparison =
      placer.likeness().compare({.name = "T200", .description = kFamilies[0]}, then);
  Comparison renumbered{std::vector<float>(earlier.size()), std::vector<float>(earlier.size())};
  Comparison few = renumbered;
  few.similarities.resize(graph.size());
  few.mentions.resize(graph.size());
  for (TermId term = 0; term < graph.size(); ++term) {
    const auto id = earlier.find(graph.key(term));
    ASSERT_TRUE(id || comparison.similarities[term] + comparison.mentions[term] == 0);
    // With few similar terms there are no ties at a cut, which the two numberings would break differently.
    if (id && graph.corpus_term(term) < 3) few.similarities[term] = renumbered.similarities[*id] = 0.5F;
  }
  const Matrix from_now = LinkSources({}, graph, then, kPlacingHorizon).strengths(few);
  const Matrix from_then = LinkSources({}, earlier, then, kPlacingHorizon).strengths(renumbered);
  for (std::size_t source = 0; source < kLinkSources; ++source) {
    for (TermId term = 0; term < graph.size(); ++term) {
      const auto id = earlier.find(graph.key(term));
      ASSERT_NEAR(from_now(source, term), id ? from_then(source, *id) : 0, 1e-5) << source;
    }
  }
}

TEST_F(Placing, TheFitIsTheSameOnAnyThreads) {
  EXPECT_EQ(Placer({.threads = 1}, graph, kPlacingHorizon).weights(),
            Placer({.threads = 3}, graph, kPlacingHorizon).weights());
}

TEST_F(Placing, VectorsTakeThePlaceOfDescriptions) {
  for (std::size_t k = 0; k < corpus.terms.size(); ++k) {
    corpus.terms[k].vector.resize(kFamilies.size());
    corpus.terms[k].vector[k % kFamilies.size()] = 2;
  }
  const PlacedTerm placed =
      Placer({}, graph, kPlacingHorizon).place({.name = "Statin", .vector = {0, 0, -1, 3}});
  EXPECT_THAT(best_families(placed), testing::Each(kFamilies[3]));
}

TEST(PlacesOfLargest, AgreeWithASort) {
  Random random(0);
  for (const std::size_t count : {1, 7, 500}) {
    std::vector<float> values(300);
    for (float& value : values) value = static_cast<float>(random.below(40)) - 5;
    std::vector<std::uint32_t> expected(values.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, std::greater(), [&](std::uint32_t place) { return values[place]; });
    std::erase_if(expected, [&](std::uint32_t place) { return values[place] <= 0; });
    expected.resize(std::min(expected.size(), count));
    EXPECT_EQ(places_of_largest(values, count), expected);
  }
}

}  // namespace
}  // namespace forelink::test
