#include "explain/quotes.h"

#include "explain/votes.h"
#include "support.h"

namespace forelink::test {
namespace {

ReadPaper quoted_from(std::string_view text) {
  const Dictionary dictionary({{.name = "Aspirin", .kinds = {"drug"}},
                               {.name = "Migraine", .tree_numbers = {"C10.1.2"}, .kinds = {"disease"}},
                               {.name = "Headache", .tree_numbers = {"C10.1"}, .kinds = {"disease"}}},
                              {}, {});
  ReadPaper read;
  read.strength = Quoter(dictionary).quote(Passage(text), 0, 1, read.paper);
  return read;
}

TEST(Quotes, PreferOneSentenceWithBothTermsAndMarkBytes) {
  const ReadPaper both =
      quoted_from("Aspirin\nWe did it. \u00DCber migraine: aspirin, vs. Placebo. So there.");
  EXPECT_EQ(both.paper.sentence, "\u00DCber migraine: aspirin, vs. Placebo.");
  EXPECT_EQ(both.paper.marks, (decltype(both.paper.marks){{6, 14}, {16, 23}}));
  const ReadPaper apart = quoted_from("On aspirin\nIt rained. Migraine fell");
  EXPECT_EQ(apart.paper.sentence, "On aspirin \u2026 Migraine fell");
  EXPECT_EQ(apart.paper.marks, (decltype(apart.paper.marks){{3, 10}, {15, 23}}));
  EXPECT_EQ(apart.paper.effect, "");
  EXPECT_GT(both.strength, apart.strength);
  EXPECT_GT(apart.strength, quoted_from("On aspirin\n").strength);
  EXPECT_EQ(quoted_from("Nothing\n").paper.sentence, "");
}

TEST(Quotes, GiveATrialsResultAndNotItsTitleOrAim) {
  const CitedPaper paper =
      quoted_from(
          "Aspirin for the prevention of migraine: a randomized trial\nSmall studies suggest that aspirin "
          "reduces migraine. We asked whether aspirin prevents migraine. Adults were randomized to aspirin "
          "or placebo. Aspirin did not reduce migraine in these adults (P = 0.6).")
          .paper;
  EXPECT_EQ(paper.sentence, "Aspirin did not reduce migraine in these adults (P = 0.6).");
  EXPECT_EQ(std::tie(paper.actor, paper.effect, paper.outcome),
            std::tuple("Aspirin", "no effect", "Migraine"));
}

TEST(Quotes, ReadATrialsResultUnderTheBroaderNameInItsTitle) {
  const CitedPaper paper =
      quoted_from(
          "Headache in the Prevention of Migraine by Aspirin Trial\nPrevention is needed. Men were "
          "randomized to aspirin or placebo. The incidence of headache did not differ between the groups "
          "(P = 0.7).")
          .paper;
  EXPECT_EQ(paper.effect, "no effect");
}

ReadPaper saying(int year, const std::string& effect, const std::string& type) {
  ReadPaper read;
  std::tie(read.paper.year, read.paper.effect, read.paper.study_type) = std::tie(year, effect, type);
  if (!effect.empty())
    std::tie(read.paper.actor, read.paper.outcome, read.paper.confidence) = std::tuple("A", "B", 0.9);
  return read;
}

std::vector<int> years_cited(const std::vector<ReadPaper>& papers, Evidence& evidence) {
  count_votes(papers, evidence);
  std::vector<int> years;
  for (const CitedPaper& paper : best_papers(papers, evidence, papers.size())) years.push_back(paper.year);
  return years;
}

TEST(Votes, TrialsSetTheDirectionAndAContradictionComesFirst) {
  Evidence evidence;
  EXPECT_EQ(years_cited(
                {saying(1, "", "human"), saying(2, "raises", "cell"), saying(3, "raises", "animal"),
                 saying(4, "lowers", "trial"), saying(5, "lowers", "trial"), saying(6, "no effect", "trial")},
                evidence),
            (std::vector{6, 4, 5, 2, 3, 1}));
  EXPECT_EQ(std::tie(evidence.actor, evidence.direction, evidence.outcome), std::tuple("A", "lowers", "B"));
  EXPECT_EQ(std::tie(evidence.votes.supporting, evidence.votes.against, evidence.votes.no_effect),
            std::tuple(2, 2, 1));
  EXPECT_EQ(evidence.trial_votes.all(), 3);
  EXPECT_TRUE(evidence.is_contested() && evidence.has_majority());
}

TEST(Votes, OneNullTrialOutweighsManyAnimalStudies) {
  Evidence evidence;
  years_cited({saying(1, "lowers", "animal"), saying(2, "lowers", "animal"), saying(3, "no effect", "trial")},
              evidence);
  EXPECT_FALSE(evidence.has_majority());
}

TEST(Votes, WithoutFindingsTheEarliestPaperLeads) {
  std::vector papers{saying(1, "", ""), saying(2, "", ""), saying(3, "", "")};
  papers[2].strength = kBothInOneSentence;
  Evidence evidence;
  EXPECT_EQ(years_cited(papers, evidence), (std::vector{1, 3, 2}));
  EXPECT_EQ(evidence.direction, "");
}

}  // namespace
}  // namespace forelink::test
