#include "pu/stopping.h"

#include <gtest/gtest.h>

#include <vector>

namespace forelink::test {
namespace {

TEST(StoppingRule, ARunOfExclusionsGivesTheChanceOfMissingEveryPositive) {
  // With 10 found, one missed positive would put recall below 95%. It escapes 96 draws of 100 by a 4% chance.
  EXPECT_NEAR(stopping_p_value(std::vector<unsigned char>(96), 10, 4, 0.95), 0.04, 1e-9);
  // 19 of 20 is still 95%, so it takes two.
  EXPECT_NEAR(stopping_p_value(std::vector<unsigned char>(96), 19, 4, 0.95), 4.0 / 100 * 3 / 99, 1e-9);
}

TEST(StoppingRule, ALateFindKeepsTheReviewGoing) {
  std::vector<unsigned char> decisions(96);
  decisions.back() = 1;
  // Of two positives among 100 papers, 96 draws find at most one unless they find both.
  EXPECT_NEAR(stopping_p_value(decisions, 10, 4, 0.95), 1 - (96.0 / 100 * 95 / 99), 1e-9);
}

TEST(StoppingRule, ADisputedPaperIsNoFindButBreaksTheRun) {
  std::vector<unsigned char> decisions(96);
  decisions.front() = 1;
  // As a find it would be the 19th, after which it takes two missed papers to spoil the recall.
  EXPECT_NEAR(stopping_p_value(decisions, 18, 4, 0.95, 1), 4.0 / 99, 1e-9);
}

TEST(StoppingRule, TooFewPapersLeftCannotSpoilTheRecall) {
  EXPECT_EQ(stopping_p_value({}, 100, 5, 0.95), 0);
  EXPECT_EQ(stopping_p_value({}, 100, 6, 0.95), 1);
}

}  // namespace
}  // namespace forelink::test
