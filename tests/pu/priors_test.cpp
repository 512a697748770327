#include "pu/priors.h"

#include <cmath>
#include <numbers>

#include "pu/classifiers.h"
#include "pu/folds.h"
#include "pu/labeling_model.h"
#include "pu/metrics.h"
#include "support.h"

namespace forelink::test {
namespace {

constexpr std::size_t kLabeled = 500;
constexpr std::size_t kUnlabeled = 1000;

/// Two unit Gaussians in three dimensions, 5 apart.
struct Mixture {
  Mixture(double share, std::uint64_t seed) {
    Random random(seed);
    Matrix points(kLabeled + kUnlabeled, 3);
    for (std::size_t i = 0; i < points.rows(); ++i) {
      labels.push_back(i < kLabeled ? 1 : 0);
      truth.push_back(static_cast<double>(i) < kLabeled + (share * kUnlabeled) ? 1 : 0);
      for (float& value : points.row(i))
        value = static_cast<float>(random.normal() + ((truth[i] - 0.5) * 5 / std::numbers::sqrt3));
    }
    rows = dense_rows(std::move(points));
  }

  std::unique_ptr<Rows> rows;
  std::vector<std::uint8_t> labels;
  std::vector<std::uint8_t> truth;
};

class KnownShare : public testing::TestWithParam<double> {
 protected:
  double share = GetParam();
  Mixture data{share, 1};
  Context context;
};

TEST_P(KnownShare, IsEstimatedFromHeldOutScores) {
  Folds folds(context, *data.rows, data.labels, 5, 0);
  folds.fit([&](std::size_t) { return Targets(data.labels); }, {});
  const auto& scores = folds.held_out_scores();
  EXPECT_NEAR(bbe_share(scores, data.labels), share, 0.05);
  EXPECT_NEAR(dedpul_share(scores, data.labels), share, 0.05);
  const auto count =
      LabelingModel(scores, data.labels, 0).positives_among(std::span(scores).subspan(kLabeled));
  EXPECT_NEAR(count.median / kUnlabeled, share, 0.04);
  EXPECT_LE(count.low, share * kUnlabeled);
  EXPECT_GE(count.high, share * kUnlabeled);
}

TEST_P(KnownShare, IsEstimatedFromTheRows) {
  EXPECT_NEAR(tice_share(context, *data.rows, data.labels, 0), share, 0.12);
  EXPECT_THAT(km_shares(context, *data.rows, data.labels, 0),
              testing::Each(testing::DoubleNear(share, 0.08)));
  EXPECT_NEAR(penl1_share(context, *data.rows, data.labels, 0), share, 0.08);
}

TEST_P(KnownShare, ElkanAndNotoAreExactOnSeparableScores) {
  const std::vector<float> scores(data.truth.begin(), data.truth.end());
  const double frequency = frequency_from_share(share, data.labels);
  const auto [e1, e2, e3] = elkan_noto_frequencies(Platt(scores, data.labels), scores, data.labels);
  for (const double estimate : {e1, e2, e3}) EXPECT_NEAR(estimate, frequency, 0.01);
  EXPECT_NEAR(share_from_frequency(frequency, data.labels), share, 1e-9);
}

TEST_P(KnownShare, EveryClassifierFindsTheHiddenPositives) {
  const Rows& rows = *data.rows;
  const Mixture fresh(share, 2);
  const auto f1_of = [&](const PuClassifier& classifier) {
    const auto scores = classifier.model.scores(*fresh.rows);
    const auto at_one_half = static_cast<float>(std::log(classifier.ceiling / (2 - classifier.ceiling)));
    return confusion_at(scores, fresh.truth, at_one_half).f1_macro();
  };
  const auto constant = dense_rows(Matrix(rows.count(), 1));
  for (const Loss loss : {Loss::kLogistic, Loss::kSquaredHinge}) {
    EXPECT_GT(f1_of(elkan_noto_rescaled(context, rows, data.labels, Frequency::kE1, {.loss = loss}, 0)),
              0.93);
  }
  EXPECT_GT(f1_of(elkan_noto_reweighted(context, rows, data.labels, Frequency::kE2, {}, 0)), 0.93);
  EXPECT_GT(f1_of(scar_c(rows, data.labels, frequency_from_share(share, data.labels), {})), 0.93);
  EXPECT_GT(f1_of(sar_em(context, rows, *constant, data.labels, {})), 0.93);
  for (const Risk risk : {Risk::kUpu, Risk::kNnpu})
    EXPECT_GT(f1_of({minimize_risk(context, rows, data.labels, risk, share)}), 0.93);
}

INSTANTIATE_TEST_SUITE_P(Mixtures, KnownShare, testing::Values(0.1, 0.4, 0.7));

TEST(Rows, EveryStorageGivesTheSameModelAtWhichTheLossIsLeast) {
  Random random(0);
  const Matrix vectors = random_matrix(12, 9, random);
  std::vector<Pair> pairs(200);
  for (Pair& pair : pairs)
    pair = {static_cast<std::uint32_t>(random.below(12)), static_cast<std::uint32_t>(random.below(12))};
  Matrix matrix(pairs.size(), 9);
  SparseMatrix sparse{{}, 9, {}};
  Targets targets(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i, sparse.pattern.end_row()) {
    for (std::uint32_t j = 0; j < 9; ++j) {
      sparse.pattern.columns.push_back(j);
      sparse.values.push_back(matrix(i, j) = vectors(pairs[i].a, j) + vectors(pairs[i].b, j));
    }
    (matrix(i, 0) + random.normal() > 0 ? targets.positive : targets.negative)[i] =
        static_cast<float>(random.uniform());
  }
  const std::array storages{dense_rows(matrix), sparse_rows(sparse), pair_rows(vectors, pairs)};
  for (const Loss loss : {Loss::kLogistic, Loss::kSquaredHinge}) {
    const auto of_margin = [&](double m) {
      return loss == Loss::kLogistic ? std::log1p(std::exp(-m)) : std::pow(std::max(0.0, 1 - m), 2);
    };
    const auto objective = [&](const Linear& model) {
      double sum = 0;
      for (const float weight : model.weights) sum += weight * weight / 4;
      const auto scores = model.scores(*storages[0]);
      for (std::size_t i = 0; i < scores.size(); ++i)
        sum += (targets.positive[i] * of_margin(scores[i])) + (targets.negative[i] * of_margin(-scores[i]));
      return sum;
    };
    for (const auto& rows : storages) {
      const Linear best = fit_linear(*rows, targets, {.loss = loss, .cost = 2, .tolerance = 1e-5});
      for (std::size_t j = 0; j <= 9; ++j) {
        for (const float step : {-0.01F, 0.01F}) {
          Linear moved = best;
          (j < 9 ? moved.weights[j] : moved.bias) += step;
          EXPECT_GT(objective(moved), objective(best));
        }
      }
      std::vector<float> row(9);
      rows->subset(std::vector<std::size_t>{7, 3})->copy_row(1, row);
      EXPECT_THAT(row, testing::ElementsAreArray(matrix.row(3)));
    }
  }
}

}  // namespace
}  // namespace forelink::test
