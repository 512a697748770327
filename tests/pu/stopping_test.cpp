#include "pu/stopping.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace forelink::test {
namespace {

/// So many decisions, of which those in these places are hits. Every paper has the same chance.
std::vector<ReviewDraw> draws_with(std::size_t count, std::initializer_list<std::size_t> hits = {}) {
  std::vector<ReviewDraw> draws(count, {false, 0.01});
  for (const std::size_t place : hits) draws[place].is_hit = true;
  return draws;
}

TEST(StoppingRule, ARunOfExclusionsGivesTheChanceOfMissingEveryPositive) {
  // With 10 found, one missed positive would put recall below 95%. It escapes 96 draws of 100 by a 4% chance.
  EXPECT_NEAR(stopping_p_value({draws_with(96), 10, 4}, 0.95), 0.04, 1e-9);
  // 19 of 20 is still 95%, so it takes two.
  EXPECT_NEAR(stopping_p_value({draws_with(96), 19, 4}, 0.95), 4.0 / 100 * 3 / 99, 1e-9);
}

TEST(StoppingRule, IsTheLeastHypergeometricTail) {
  // The last 80 decisions, of the 100 papers then left, missed both.
  EXPECT_NEAR(stopping_p_value({draws_with(83, {0, 1, 2}), 19, 20}, 0.95), 20.0 * 19 / 100 / 99, 1e-9);
  // One find just now: the best run holds 3 positives, of which at most that one was drawn.
  EXPECT_NEAR(stopping_p_value({draws_with(84, {0, 1, 2, 83}), 20, 19}, 0.95),
              ((19.0 * 18 * 17) + (3 * 81 * 19 * 18)) / 100 / 99 / 98, 1e-9);
}

TEST(StoppingRule, ADisputedPaperIsNoFindButBreaksTheRun) {
  // As a find it would be the 19th, after which it takes two missed papers to spoil the recall.
  EXPECT_NEAR(stopping_p_value({draws_with(96, {0}), 18, 4}, 0.95), 4.0 / 99, 1e-9);
}

TEST(StoppingRule, TooFewPapersLeftCannotSpoilTheRecall) {
  EXPECT_EQ(stopping_p_value({{}, 100, 5}, 0.95), 0);
  EXPECT_NEAR(stopping_p_value({{}, 100, 6}, 0.95), 1, 1e-9);
}

TEST(StoppingRule, APaperThatNoDrawCouldMeetCountsAsMissed) {
  EXPECT_NEAR(stopping_p_value({draws_with(96), 19, 4, 0, 1}, 0.95), 0.04, 1e-9);
  EXPECT_EQ(stopping_p_value({draws_with(96), 19, 4, 0, 2}, 0.95), 1);
}

TEST(StoppingRule, UnreadPapersWithBetterChancesAreASurplusThatTheRunSaysNothingOf) {
  EXPECT_NEAR(stopping_p_value({draws_with(96), 10, 4, 0.04}, 0.95), 0.04, 1e-9);
  const double no_surplus = std::exp(-0.5);
  EXPECT_NEAR(stopping_p_value({draws_with(96), 10, 4, 0.54}, 0.95), (no_surplus * 0.04) + 1 - no_surplus,
              1e-9);
}

TEST(StoppingRule, AnOrderIsImplausibleIfTheHitsComeEarlierThanTheirChances) {
  auto draws = draws_with(100, {0, 1, 2});
  EXPECT_NEAR(order_p_value(draws), std::pow(0.03, 3), 1e-9);
  for (std::size_t k = 0; k < 3; ++k) draws[k].chance = 0.97;
  EXPECT_NEAR(order_p_value(draws), std::pow(0.75, 3), 1e-9);
}

}  // namespace
}  // namespace forelink::test
