#include "forelink/report.h"
#include "messages.h"
#include "report/chart.h"
#include "report/html.h"

namespace forelink::test {
namespace {

/// Text that would open an element or end an attribute if it were not escaped.
constexpr const char* kMarkup = "<evil a=\"'&>";
constexpr const char* kMarkupAsText = "&#60;evil a=&#34;&#39;&#38;&#62;";

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

void expect_only_text(const std::string& page) {
  EXPECT_EQ(occurrences(page, "<evil"), 0U);
  EXPECT_TRUE(has_text(page, kMarkupAsText));
}

Explanation explanation_with_markup() {
  const TermSummary term{kMarkup, kMarkup, {kMarkup}, kMarkup, 7, 2, {{2000, 3}, {2001, 4}}};
  const Evidence evidence{.papers = 2,
                          .first_year = 1999,
                          .last_year = 2001,
                          .cited = {{2000, kMarkup, kMarkup, kMarkup, kMarkup, "a <evil> b", {{2, 8}}},
                                    {.year = 2001, .title = kMarkup}}};
  return {.model = {.until = month_of(2001), .horizon = {12}},
          .hypothesis = {1, kMarkup, kMarkup, "", "", 0.25, 2, {kMarkup}},
          .a = term,
          .b = term,
          .bridges = {{term, 1, evidence, evidence}}};
}

TEST(Html, EscapesMarkupAndBlanksControlCharacters) {
  EXPECT_EQ(escaped(kMarkup), kMarkupAsText);
  EXPECT_EQ(escaped("\u00E9\x01z"), "\u00E9 z");
}

TEST(Html, AForecastsTermsAndQuotesStayText) {
  const Explanation explanation = explanation_with_markup();
  const Forecast forecast{
      explanation.model, {explanation.hypothesis, {.note = kMarkup}}, {{Filter::kHubs, 1, {kMarkup}}}};
  const std::string page = html_report(ForecastReport{forecast, {explanation}, {kMarkup}});
  expect_only_text(page);
  EXPECT_TRUE(has_text(page, "a <mark>&#60;evil&#62;</mark> b"));
  EXPECT_TRUE(has_text(page, "<td>25%</td><td>2.0</td>"));
}

TEST(Html, ABacktestsModelsAndKindsStayText) {
  Backtest strict;
  strict.until = month_of(2001);
  strict.horizon = {12};
  strict.candidates = 10;
  strict.rows = {{.model = kMarkup, .expected_precision = 0.5, .groups = {{"p@10000", "kind", kMarkup, 1}}}};
  expect_only_text(html_report(strict));
  expect_only_text(html_report(PaperBacktest{.until = month_of(2001),
                                             .horizon = {12},
                                             .rows = {{.model = kMarkup, .groups = {PaperMetrics{4, 1}}}},
                                             .map = {{kMarkup, kMarkup}}}));
}

TEST(Html, AScreeningsTitlesAndLabelsStayText) {
  expect_only_text(html_report(Screening{.pile = {{.id = kMarkup, .title = kMarkup}},
                                         .labels = {{.name = kMarkup, .calibration = {ScoreBin{}}}},
                                         .rows = {{.words = {kMarkup}}}}));
}

TEST(Charts, TheMiddleOfAnAxisIsDrawnInTheMiddle) {
  // The plot spans x = 62 to 420 and y = 290 to 32. On a logarithmic axis, 10 lies midway from 1 to 100.
  const std::string svg =
      draw({"Title", {"x", true}, {"y"}, {{"line", {{1, 0}, {10, 5}, {100, 10}, {0, 3}}}}});
  EXPECT_TRUE(has_text(svg, R"(cx="241.0" cy="161.0")"));
  EXPECT_EQ(occurrences(svg, "<circle"), 3U) << "zero has no place on a logarithmic axis";
  EXPECT_TRUE(has_text(svg, ">100</text>"));
}

TEST(Charts, OnePointOrNoneStillHasFiniteCoordinates) {
  for (const std::string& svg : {draw({}), draw({.series = {{"one", {{2, 2}}}}})}) {
    EXPECT_EQ(occurrences(svg, "nan") + occurrences(svg, "inf"), 0U);
    EXPECT_TRUE(has_text(svg, "<line"));
  }
}

TEST(Graphml, HasThePairItsBridgeAndThreeEdges) {
  const std::string xml = graphml(explanation_with_markup());
  expect_only_text(xml);
  EXPECT_EQ(occurrences(xml, "<node "), 3U);
  EXPECT_EQ(occurrences(xml, "<edge "), 3U);
  EXPECT_TRUE(
      has_text(xml, R"(target="n1"><data key="interaction">forecast</data><data key="probability">0.25<)"));
  EXPECT_EQ(occurrences(xml, R"(target="n2"><data key="interaction">co-mention</data><data key="papers">2<)"),
            2U);
}

}  // namespace
}  // namespace forelink::test
