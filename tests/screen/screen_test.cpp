#include "forelink/screen.h"

#include <algorithm>
#include <map>

#include "messages.h"
#include "screen/label_clues.h"
#include "screen/tally.h"
#include "support.h"

namespace forelink::test {
namespace {

class ScreenFiles : public testing::Test {
 protected:
  using Standings = std::map<std::string, Standing>;

  void write_sets(const std::string& positives, const std::string& pile) {
    options.positives = {folder.write("positives.csv", "id,title,doi\n" + positives)};
    options.unlabeled = {folder.write("pile.csv", "id,title,doi\n" + pile)};
  }

  /// Paper k of the pile is relevant if k is a multiple of 5, which makes 12 of the 60.
  void write_topics() {
    const std::array<std::string, 4> relevant{"migraine", "aura", "triptan", "headache"};
    const std::array<std::string, 4> other{"soil", "wheat", "rain", "harvest"};
    const auto row = [](const std::string& id, std::size_t k, const auto& words) {
      return id + "," + words[k % 4] + " " + words[(k + 1) % 4] + " " + words[(k + 2) % 4] + " report " + id +
             ",\n";
    };
    std::string positives;
    std::string pile;
    for (std::size_t k = 0; k < 24; ++k) positives += row("known" + std::to_string(k), k, relevant);
    for (std::size_t k = 0; k < 60; ++k) pile += row(std::to_string(k), k, k % 5 == 0 ? relevant : other);
    write_sets(positives, pile);
  }

  static Standings standings_of(const ScreenInput& input) {
    Standings standings;
    for (std::size_t k = 0; k < input.papers.size(); ++k) standings[input.papers[k].id] = input.standings[k];
    return standings;
  }

  std::string warnings;
  Context context = collecting(warnings);
  Folder folder;
  ScreenOptions options;
};

TEST_F(ScreenFiles, APaperInTwoSetsIsKeptOnceAsAPositive) {
  write_sets("p1,Aspirin for migraine,10.1000/a\np2,Magnesium in the treatment of migraine with aura,\n",
             "u1,,10.1000/a\nu2,MAGNESIUM in the treatment of migraine with aura.,\n"
             "u3,Wheat and rain,10.1000/b\nu4,Wheat and rain again,10.1000/b\n");
  const ScreenInput input(context, options);
  EXPECT_EQ(
      standings_of(input),
      (Standings{{"p1", Standing::kPositive}, {"p2", Standing::kPositive}, {"u3", Standing::kUndecided}}));
  EXPECT_EQ(input.left_out, (decltype(input.left_out){{"also among the positives", 2}, {"repeated", 1}}));
}

TEST_F(ScreenFiles, AbstractsUnderTheDoiOfTheirSupplementStayApart) {
  write_sets("p1,Aspirin for migraine in children,10.1000/a\n",
             "u1,Wheat yields after heavy rain,10.1000/a\n");
  EXPECT_EQ(ScreenInput(context, options).papers.size(), 2U);
}

TEST_F(ScreenFiles, AnIdAloneDoesNotJoinTwoSets) {
  write_sets("1,Aspirin for migraine,\n", "1,Wheat and rain,\n");
  EXPECT_EQ(ScreenInput(context, options).papers.size(), 2U);
}

TEST_F(ScreenFiles, TheOrderOfTheRecordsDoesNotMatter) {
  const auto ids_for = [&](const std::string& pile) {
    write_sets("p,Aspirin for migraine,\n", pile);
    const ScreenInput input(context, options);
    std::string ids;
    for (const PaperRecord& paper : input.papers) ids += paper.id;
    return ids;
  };
  EXPECT_EQ(ids_for("a,Wheat,\nb,Rain,\nc,Soil,\n"), ids_for("c,Soil,\na,Wheat,\nb,Rain,\n"));
}

TEST_F(ScreenFiles, AnEmptyPileAndTooFewPositivesAreRefused) {
  write_sets("p,Aspirin for migraine,10.1000/a\n", "u,Aspirin for migraine,10.1000/a\n");
  EXPECT_TRUE(has_text(error_of([&] { screen(context, options); }), "the pile is empty"));
  write_sets("p,Aspirin for migraine,\nq,Aspirin for pain,\n", "u,Aspirin for fever,\n");
  EXPECT_TRUE(has_text(error_of([&] { screen(context, options); }), "--folds 2"));
}

TEST_F(ScreenFiles, TheLaterOfOneReviewersDecisionsHoldsInThePlaceOfTheFirst) {
  write_sets("p,Aspirin for migraine,\n", "a,Wheat,\nb,Rain,\nc,Soil,\n");
  const ScreenInput input(context, options);
  const auto read = [&](const std::string& rows) {
    return read_decisions(context, {folder.write("done.csv", "id,decision\n" + rows)}, input,
                          PaperIndex(input));
  };
  const Tally tally(input, read("b,exclude\nc,\na,No\nb,include\np,no\n"));
  ASSERT_EQ(tally.order.size(), 2U);
  EXPECT_EQ(input.papers[tally.order[0]].id, "b");
  EXPECT_EQ(tally.standings[tally.order[0]], Standing::kIncluded);
  EXPECT_EQ(tally.standings[tally.order[1]], Standing::kExcluded);
  EXPECT_TRUE(has_text(warnings, "1 decision to exclude a known positive"));
  EXPECT_TRUE(has_text(error_of([&] { read("c,perhaps\n"); }), "'perhaps'"));
  EXPECT_TRUE(
      has_text(error_of([&] { read("a,no\nz,yes\n"); }), "line 3: the decision on 'z' fits no paper"));
}

TEST_F(ScreenFiles, AMembersOwnLabelIsLeftOutOfItsClues) {
  write_topics();
  const ScreenInput input(context, options);
  const LabelClues clues(context, input);
  const Matrix without = clues.of("", std::vector<std::size_t>{1, 2, 3});
  const Matrix with = clues.of("", std::vector<std::size_t>{0, 1, 2, 3});
  for (const auto clue : {LabelClues::kMeanLikeness, LabelClues::kTopicLikeness})
    EXPECT_NEAR(with(0, clue), without(0, clue), 1e-3);
}

TEST_F(ScreenFiles, HiddenPositivesComeFirstAndTheirProbabilitiesAddUp) {
  write_topics();
  const Screening screening = screen(context, options);
  ASSERT_EQ(screening.rows.size(), 60U);
  const LabelSummary& summary = screening.labels[0];
  double sum = 0;
  for (std::size_t k = 0; k < 60; ++k) {
    const ScreenedPaper& row = screening.rows[k];
    EXPECT_EQ(std::stoi(screening.pile[row.paper].id) % 5 == 0, k < 12);
    sum += row.probability;
    EXPECT_NEAR(row.expected_recall, sum / summary.remaining, 1e-9);
  }
  EXPECT_NEAR(sum, summary.remaining, 1e-9);
  EXPECT_TRUE(summary.remaining_low <= 12 && summary.remaining_high >= 12);
  EXPECT_TRUE(has_text("migraine aura triptan headache", screening.rows[0].words.at(0)));
}

TEST_F(ScreenFiles, DecidedPapersLeaveTheListAndEnterTheStoppingTest) {
  write_topics();
  options.decisions = {folder.write("done.csv", "id,decision\n0,include\n1,exclude\n2,exclude\n")};
  const Screening screening = screen(context, options);
  EXPECT_EQ(screening.rows.size(), 57U);
  const StoppingTest test = screening.stopping.value_or(StoppingTest{});
  EXPECT_EQ(test.screened, 3U);
  EXPECT_EQ(test.included, 1U);
  // With 25 found, 2 missed would put recall below 95%. The last two draws, from 59 papers, found neither.
  EXPECT_NEAR(test.p_value, 57.0 / 59 * 56 / 58, 1e-9);
  EXPECT_FALSE(test.may_stop);
}

}  // namespace
}  // namespace forelink::test
