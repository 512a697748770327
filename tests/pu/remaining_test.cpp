#include "pu/remaining.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/random.h"
#include "pu/linear.h"
#include "pu/pooled_model.h"

namespace forelink::test {
namespace {

/// The order of reading comes from an earlier model, which knew this much that the score does not.
void expect_a_fair_count(double earlier_knowledge) {
  constexpr int kReviews = 20;
  double error = 0;
  double span = 0;
  int covered = 0;
  for (int review = 0; review < kReviews; ++review) {
    Random random(static_cast<std::uint64_t>(review));
    const double share = review % 2 == 0 ? 0.03 : 0.15;
    std::vector<std::tuple<double, float, bool>> pile(2000);
    for (auto& [earlier, score, is_positive] : pile) {
      is_positive = random.uniform() < share;
      score = static_cast<float>(random.normal() + (is_positive ? 1.5 : 0));
      earlier = score + (earlier_knowledge * (random.normal() + (is_positive ? 0.7 : 0)));
    }
    std::ranges::sort(pile, std::greater());
    std::vector<float> scores;
    std::vector<RowOutcome> outcomes;
    double left = 0;
    for (const auto& [earlier, score, is_positive] : pile) {
      const bool is_read = scores.size() < 200;
      const RowOutcome found = is_positive ? RowOutcome::kFoundPositive : RowOutcome::kFoundNegative;
      scores.push_back(score);
      outcomes.push_back(is_read ? found : RowOutcome::kUnread);
      left += is_positive && !is_read ? 1 : 0;
    }
    const RemainingCount count = estimate_remaining(scores, outcomes, 0);
    error += std::log(count.median / left) / kReviews;
    covered += count.low <= left && left <= count.high ? 1 : 0;
    span += std::log((count.high + 1) / (count.low + 1)) / kReviews;
    EXPECT_NEAR(std::accumulate(count.probabilities.begin(), count.probabilities.end(), 0.0), count.median,
                1e-3);
  }
  EXPECT_NEAR(error, 0, std::log(1.7));
  EXPECT_LT(span, std::log(12));
  EXPECT_GE(covered, 16);
}

TEST(RemainingCount, ReadingTheBestFirstDoesNotMakeItCollapse) {
  expect_a_fair_count(0);
  expect_a_fair_count(0.5);
}

TEST(PooledModel, ItFindsTheLabelFrequencyAndTheTrueProbabilities) {
  Random random(1);
  Matrix rows(20'000, 2);
  std::vector<std::uint8_t> labels;
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    rows(i, 0) = 1;
    rows(i, 1) = static_cast<float>(random.normal());
    labels.push_back(random.uniform() < 0.4 * sigmoid(8 * (rows(i, 1) - 1.0)) ? 1 : 0);
  }
  const PooledModel model(rows, labels, std::vector<float>(labels.size(), 1));
  EXPECT_NEAR(model.frequency(), 0.4, 0.06);
  // Half of such pairs are true, and 0.4 of those known: 0.3 / 0.8 of the others are true.
  EXPECT_NEAR(model.probability(model.score(std::vector{1.0F, 1.0F})), 0.375, 0.08);
}

}  // namespace
}  // namespace forelink::test
