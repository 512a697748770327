#include <fstream>

#include "evaluate/paper/export_split.h"
#include "evaluate/paper/outside_scores.h"
#include "evaluate/paper/verdicts.h"
#include "messages.h"
#include "support.h"

namespace forelink::test {
namespace {

/// Until 2001 the terms form the chain 0-1-2-3. In 2002, 0 is linked to 2, and the new term 4 to 1.
Corpus chain_corpus() {
  Corpus corpus = random_corpus(5, 0, 0);
  for (const auto& [year, a, b] :
       {std::tuple(2000, 0U, 1U), {2000, 1U, 2U}, {2001, 2U, 3U}, {2002, 0U, 2U}, {2002, 1U, 4U}}) {
    corpus.months.push_back(month_of(year));
    corpus.mentions.columns.insert(corpus.mentions.columns.end(), {a, b});
    corpus.mentions.end_row();
  }
  return corpus;
}

class PaperProtocol : public testing::Test {
 protected:
  /// The graph numbers its terms by degree, so T0001, T0002, T0000, T0003 and T0004 are 0 to 4.
  PaperProtocol() {
    split.pairs = {{0, 3}, {0, 4}, {1, 2}, {1, 4}, {2, 3}, {2, 4}};
    split.labels = {0, 1, 1, 0, 0, 0};
  }

  Verdicts verdicts_of(const std::string& table) {
    return OutsideScores(context, {"mine", folder.write("scores.tsv", table)}, split).verdicts();
  }

  [[nodiscard]] std::vector<std::string> lines_of(const std::string& name) const {
    std::ifstream file(folder.path("split") / name);
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
  }

  std::string warnings;
  Context context = collecting(warnings);
  Folder folder;
  Corpus corpus = chain_corpus();
  Graph earlier{context, corpus, month_of(2001)};
  Graph later{context, corpus, month_of(2002)};
  SampledSplit split{earlier, later, 0};
};

TEST_F(PaperProtocol, MetricsMatchAWorkedExample) {
  // Three pairs get a yes, and one of them is among the two links. The links rank first and fourth.
  const PaperRow row = judge("mine", split, {{5, 3, 6, 4, 1, 2}, 3.5});
  const PaperMetrics all = row.groups[0].value_or(PaperMetrics{});
  EXPECT_EQ(all.pairs, 6U);
  EXPECT_EQ(all.positives, 2U);
  EXPECT_DOUBLE_EQ(all.f1_s, 2.0 / 5);
  EXPECT_DOUBLE_EQ(all.f1_m, ((2.0 / 5) + (4.0 / 7)) / 2);
  EXPECT_DOUBLE_EQ(all.f1_p, 0.5);
  EXPECT_DOUBLE_EQ(all.lrap, 0.75);
  EXPECT_DOUBLE_EQ(all.auc, 0.75);
  EXPECT_DOUBLE_EQ(row.groups[1].value_or(PaperMetrics{}).auc, 1);
  EXPECT_DOUBLE_EQ(row.groups[2].value_or(PaperMetrics{}).auc, 0.5);
  EXPECT_EQ(row.new_term_auc, 0.5);
}

TEST_F(PaperProtocol, AlwaysYesScoresTheBaseRate) {
  split.labels = {0, 0, 1, 0, 0, 0};
  const PaperRow row = judge("yes", split, {std::vector(6, 1.0F), 1, 1});
  const PaperMetrics all = row.groups[0].value_or(PaperMetrics{});
  EXPECT_DOUBLE_EQ(all.f1_p, 1);
  EXPECT_DOUBLE_EQ(all.lrap, 1.0 / 6);
  EXPECT_DOUBLE_EQ(all.auc, 0.5);
  EXPECT_FALSE(row.groups[2] || row.new_term_auc) << "no pair with the new term was linked";
}

TEST_F(PaperProtocol, OutsideScoresKeepAnOrderTooFineForFloats) {
  const Verdicts verdicts = verdicts_of(
      "index_a\tindex_b\tscore\n0\t3\t0.5\n4\t0\t0.500000000001\n1\t2\t0.1\n2\t1\t0.9\n0\t99\t1\n");
  EXPECT_LE(verdicts.scores[0], verdicts.threshold);
  EXPECT_GT(verdicts.scores[1], verdicts.threshold);
  EXPECT_GT(verdicts.scores[2], verdicts.scores[1]) << "a pair in both orders gets its higher score";
  EXPECT_EQ(verdicts.scores[3], kUnscored);
  EXPECT_TRUE(has_text(warnings, "'99' on line 6"));
  EXPECT_TRUE(has_text(warnings, "scores 3 of the test's 6 pairs"));
}

TEST_F(PaperProtocol, OutsideLogitsByNameAreCutAtZero) {
  const Verdicts verdicts = verdicts_of("term_a\tterm_b\tscore\nT0001\tT0003\t-2\nT0004\tT0001\t0.2\n");
  EXPECT_LE(verdicts.scores[0], verdicts.threshold);
  EXPECT_GT(verdicts.scores[1], verdicts.threshold);
}

TEST_F(PaperProtocol, BadScoreFilesAreRefusedByName) {
  const auto refusal = [&](const std::string& table) { return error_of([&] { verdicts_of(table); }); };
  EXPECT_TRUE(has_text(refusal("term_a\tterm_b\tweight\nx\ty\t1\n"), "scores.tsv needs the columns"));
  EXPECT_TRUE(has_text(refusal("index_a\tindex_b\tscore\n0\t3\tnan\n"), "'nan' is not a finite number"));
  EXPECT_TRUE(has_text(refusal("index_a\tindex_b\tscore\n0\t1\t1\n"), "none of the test's pairs"));
}

TEST_F(PaperProtocol, TheExportKeepsTheTestWindowOutOfTheLinks) {
  using Lines = std::vector<std::string>;
  export_split(context, split, Span{12}, folder.path("split"));
  EXPECT_EQ(lines_of("windows.tsv"), (Lines{"window\tend", "0\t2000", "1\t2001"}));
  EXPECT_EQ(lines_of("links.tsv"), (Lines{"index_a\tindex_b\twindow", "0\t1\t0", "0\t2\t0", "1\t3\t1"}));
  EXPECT_EQ(lines_of("terms.tsv").at(5), "4\tT0004\t\tfamily0 shape1\t1");
  EXPECT_EQ(lines_of("test_pairs.tsv").at(1), "0\t3\tT0001\tT0003\tknown\t0");
  EXPECT_EQ(lines_of("test_pairs.tsv").at(2), "0\t4\tT0001\tT0004\tnew\t1");
  EXPECT_EQ(lines_of("features_1.tsv").size(), 6U);
}

}  // namespace
}  // namespace forelink::test
