#include "forelink/report.h"
#include "messages.h"

namespace forelink::test {
namespace {

TEST(Sentences, OmissionsAgreeInNumber) {
  EXPECT_EQ(describe_omission({Filter::kHubs, 1, {"Pain"}}), "1 hub (Pain)");
  EXPECT_EQ(describe_omission({Filter::kHubs, 1200, {"Pain", "Fever"}}), "1,200 hubs (Pain; Fever; ...)");
  EXPECT_EQ(describe_omission({Filter::kSiblings, 2, {"A ~ B", "C ~ D"}}),
            "2 pairs of siblings (A ~ B; C ~ D)");
  EXPECT_EQ(describe_omission({Filter::kGeneric, 3, {"Europe"}, 2}),
            "1 generic term and 2 generic pairs (Europe; ...)");
}

TEST(Sentences, HindsightTellsLateLinksAndOpenWindowsApart) {
  Forecast forecast{{.until = month_of(1985), .horizon = {24}},
                    {{.probability = 0.5, .linked_in = month_of(1986), .came_true = true},
                     {.probability = 0.4, .linked_in = month_of(1995), .came_true = false},
                     {.probability = 0.3, .came_true = false}}};
  EXPECT_FALSE(describe_hindsight(forecast));
  forecast.looks_back = true;
  EXPECT_TRUE(
      has_text(describe_hindsight(forecast).value_or(""), "1 of 3 rows came true in 1986-1987, and 1 more"));
  auto& rows = forecast.hypotheses;
  EXPECT_EQ(describe_outcome(rows[0]), "came true in 1986");
  EXPECT_EQ(describe_outcome(rows[1]), "linked only in 1995");
  EXPECT_EQ(describe_outcome(rows[2]), "not linked since");
  rows[2].came_true.reset();
  EXPECT_EQ(describe_outcome(rows[2]), "not linked so far");
  EXPECT_TRUE(has_text(describe_hindsight(forecast).value_or(""), "do not cover to its end"));
}

TEST(Sentences, EvidenceNamesItsYearsAndSources) {
  EXPECT_EQ(describe_evidence({1, 1984, 1984, 0, 0, 0, {}, 1}), "1 paper, 1984");
  EXPECT_EQ(describe_evidence({12, 1981, 1987, 5, 3, 1, {}, 9, {{"animal", 1}, {"review", 3}}}),
            "12 papers, 1981-1987, 9 independent; 3 reviews, 1 animal study; "
            "of 5 with qualifiers, 3 indexed as therapy and 1 as harm");
  EXPECT_EQ(describe_paper({.year = 1984, .pmid = "123", .url = "u", .as_harm = true}),
            "1984, PMID 123, indexed as harm");
  EXPECT_EQ(describe_driver({"shared neighbors", 0.25}), "shared neighbors: odds divided by 4.0");
  EXPECT_EQ(describe_driver({"degrees", 12.4}), "degrees: odds times 12");
}

TEST(Sentences, SharesAreWorkedOutFromTheCounts) {
  EXPECT_TRUE(has_text(describe_backtest(BacktestWindow{month_of(2007), {60}, 100, 4000, 30}),
                       "4,000 pairs unlinked; 30 of those (0.75%) were linked in 2008-2012"));
  EXPECT_TRUE(has_text(
      describe_term_record({.until = month_of(2007), .horizon = {12}, .listed = 40, .came_true = 10}),
      "10 of 40 such forecasts came true in 2008 (25%)"));
}

TEST(Sentences, ALastYearWithUnderHalfThePapersLooksIncomplete) {
  StudyInfo study{.papers_by_year = {{2000, 100}, {2001, 50}}, .last_month = month_of(2001)};
  EXPECT_FALSE(describe_incomplete_year(study));
  study.papers_by_year[2001] = 49;
  EXPECT_TRUE(has_text(describe_incomplete_year(study).value_or(""), "--until 2000"));
}

}  // namespace
}  // namespace forelink::test
