#include "evaluate/strict/strict.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "forecast/targets/link_scores.h"
#include "forecast/targets/shared_papers.h"
#include "models/listed_scores.h"
#include "support.h"

namespace forelink::test {
namespace {

TEST(Bootstrap, AResampleAveragesTheValuesThatItKeeps) {
  ResampledMean values;
  EXPECT_EQ(values.mean().value, 0);
  values.add(1, Membership(0b011));
  values.add(4, Membership(0b110));
  const Resampled mean = values.mean();
  EXPECT_EQ(mean.value, 2.5);
  EXPECT_EQ((std::array{mean.resamples[0], mean.resamples[1], mean.resamples[2]}),
            (std::array{1.0, 2.5, 4.0}));
  EXPECT_TRUE(std::isnan(mean.resamples[3]));
  EXPECT_EQ(mean.interval().low, 1);
  EXPECT_EQ(mean.interval().high, 4);
}

TEST(Bootstrap, IndependentTermsGetTheTextbookInterval) {
  ResampledMean hits;
  for (int k = 0; k < 400; ++k) hits.add(k % 4 == 0 ? 1 : 0, membership_of(std::to_string(k), 1));
  const double margin = 1.96 * std::sqrt(0.25 * 0.75 / 400);
  EXPECT_NEAR(hits.mean().interval().low, 0.25 - margin, 0.008);
  EXPECT_NEAR(hits.mean().interval().high, 0.25 + margin, 0.008);
}

TEST(Bootstrap, ATermsResamplesDependOnItsKeyAndTheSeedAlone) {
  EXPECT_EQ(membership_of("aspirin", 1), membership_of("aspirin", 1));
  EXPECT_NE(membership_of("aspirin", 1), membership_of("aspirin", 2));
  EXPECT_NEAR(static_cast<double>((membership_of("aspirin", 1) & membership_of("pain", 1)).count()), 128, 40);
}

/// Every resample is off by the same amount in all such trials, so their differences are certain.
Trial trial_with(double precision) {
  Trial trial;
  trial.precision.back().value = precision;
  for (std::size_t k = 0; k < kResamples; ++k)
    trial.precision.back().resamples[k] = precision + (k % 2 == 0 ? 0.125 : -0.125);
  return trial;
}

TEST(LeadOverBaselines, IsTakenOverTheBestResampleByResample) {
  std::vector trials{trial_with(0.75), trial_with(0.25), trial_with(0.5)};
  set_leads(trials, std::span(trials).subspan(1));
  EXPECT_EQ((std::array{trials[0].row.lead, trials[1].row.lead, trials[2].row.lead}),
            (std::array{0.25, -0.25, 0.0}));
  EXPECT_EQ(trials[0].row.intervals.back().low, 0.625);
  EXPECT_EQ(trials[0].row.lead_interval.low, 0.25);
  EXPECT_EQ(trials[0].row.lead_interval.high, 0.25);
}

TEST(MeanRow, SkipsTheCutoffsThatLackAFigure) {
  std::vector trials{trial_with(0.75), trial_with(0.25)};
  trials[0].row.auc = 1;
  trials[1].row.auc = 0.5;
  trials[1].row.rare_term_precision = 0.3;
  const BacktestRow mean = mean_row(trials);
  EXPECT_EQ(mean.precision.back(), 0.5);
  EXPECT_EQ(mean.intervals.back().high, 0.625);
  EXPECT_EQ(mean.auc, 0.75);
  EXPECT_EQ(mean.rare_term_precision, 0.3);
  EXPECT_FALSE(mean.expected_precision);
}

/// Gives each candidate of a small graph its own logit, and keeps them all in a sorted list to count from.
class StrictProtocol : public testing::Test {
 protected:
  struct Candidate {
    Pair pair;
    double probability = 0;
    bool linked = false;
    bool strong = false;
  };

  StrictProtocol() {
    for (TermId a = 0; a < graph.size(); ++a) {
      for (TermId b = a + 1; b < graph.size(); ++b) {
        if (!graph.link(a, b)) pairs.push_back({a, b});
      }
    }
    Random(3).shuffle(std::span(pairs));
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      logits.push_back(2 - (static_cast<float>(k) / 128));
      const Candidate& each = ranked.emplace_back(Candidate{
          pairs[k], 1 / (1 + std::exp(-static_cast<double>(logits[k]))), k % 7 == 0 || k < 20, k % 14 == 0});
      if (each.linked) outcome.new_links.push_back(each.pair);
      if (each.strong) outcome.strong_links.push_back(each.pair);
    }
    std::ranges::sort(outcome.new_links);
    std::ranges::sort(outcome.strong_links);
  }

  [[nodiscard]] BacktestRow evaluate(ScoreKind kind) const {
    const SharedPapers target(graph, {12});
    const LinkScores scores(target, RankOrder(1), listed_scores(graph.size(), pairs, logits, 0));
    return evaluate_strictly({.threads = 2}, "listed", scores, kind, outcome, 1).row;
  }

  Corpus corpus = random_corpus(70, 200, 1);
  Graph graph{{.threads = 1}, corpus, month_of(2011)};
  std::vector<Pair> pairs;
  std::vector<float> logits;
  std::vector<Candidate> ranked;
  Outcome outcome;
};

TEST_F(StrictProtocol, AListShorterThanTheDepthCountsTheRestAsMisses) {
  ASSERT_GT(ranked.size(), 1000U);
  const BacktestRow row = evaluate(ScoreKind::kArbitrary);
  // The first 20 came true, and then every seventh. Every fourteenth is strong.
  EXPECT_DOUBLE_EQ(row.precision[0], 0.32);
  EXPECT_DOUBLE_EQ(row.precision[1], 0.16);
  EXPECT_DOUBLE_EQ(row.precision[2], static_cast<double>(outcome.new_links.size()) / 10'000);
  EXPECT_DOUBLE_EQ(row.strong_precision[0], 0.08);
  EXPECT_DOUBLE_EQ(row.strong_precision[1], 0.072);
  EXPECT_TRUE(row.calibration.empty() && !row.expected_precision);
}

TEST_F(StrictProtocol, CalibrationMatchesAPlainCount) {
  std::size_t binned = 0;
  for (const CalibrationBin& bin : evaluate(ScoreKind::kLogit).calibration) {
    CalibrationBin plain;
    for (const Candidate& each : ranked) {
      if (each.probability < bin.from || each.probability >= bin.to) continue;
      ++plain.pairs;
      plain.expected += each.probability;
      plain.linked += each.linked ? 1 : 0;
    }
    EXPECT_EQ(bin.pairs, plain.pairs);
    EXPECT_EQ(bin.linked, plain.linked);
    EXPECT_NEAR(bin.expected, plain.expected, 1e-3);
    binned += bin.pairs;
  }
  EXPECT_EQ(binned, ranked.size());
}

TEST_F(StrictProtocol, GroupsByKindMatchAPlainCount) {
  const std::array<std::string, 3> names{"disease ~ disease", "disease ~ drug", "drug ~ drug"};
  const auto drugs = [&](TermId term) { return graph.term(term).kinds[0] == "drug" ? 1U : 0U; };
  std::map<std::string, std::size_t> sizes;
  std::map<std::string, double> hits;
  for (const Candidate& each : ranked) {
    const std::string& name = names[drugs(each.pair.a) + drugs(each.pair.b)];
    ++sizes[name];
    hits[name] += each.linked ? 1 : 0;
  }
  std::map<std::string, std::size_t> reported;
  for (const BacktestGroup& group : evaluate(ScoreKind::kArbitrary).groups) {
    if (group.measure != "p@10000" || group.split != "kind") continue;
    reported[group.name] = group.size;
    EXPECT_DOUBLE_EQ(group.precision, hits[group.name] / static_cast<double>(group.size));
  }
  EXPECT_EQ(reported, sizes);
}

}  // namespace
}  // namespace forelink::test
