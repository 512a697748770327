// The CUDA engines against the CPU's. These tests run on a GPU, and on the stand-in for one.

#include <numeric>
#include <set>

#include "compute/cuda/array.h"
#include "compute/cuda/products.h"
#include "compute/device.h"
#include "models/model.h"
#include "models/tested_device.h"
#include "models/top_pairs.h"
#include "models/trp/cuda/engine.h"
#include "models/walk/engine.h"
#include "models/walk/features.h"
#include "support.h"

namespace forelink::test {
namespace {

void expect_near(const Matrix& actual, const Dense& expected, double tolerance) {
  for (std::size_t i = 0; i < actual.rows(); ++i)
    ASSERT_THAT(dense(actual)[i], testing::Pointwise(testing::DoubleNear(tolerance), expected[i])) << i;
}

TEST(GpuProducts, DenseOnesMatchPlainLoopsInEachLayout) {
  start_cuda();
  Random random(0);
  const Matrix a = random_matrix(7, 13, random);
  const Matrix b = random_matrix(13, 5, random);
  Dense twice = product(dense(a), dense(b));
  for (auto& row : twice) std::ranges::transform(row, row.begin(), [](double x) { return 2 * x; });
  for (int layout = 0; layout < 8; ++layout) {
    const auto place = [](const Matrix& matrix, bool as_transpose, gpu::Array<float>& array) {
      if (!as_transpose) return gpu::Dense(array.assign(matrix.values()), matrix.columns());
      return gpu::Dense(array.assign(transpose(matrix.view()).values()), matrix.rows()).transposed();
    };
    std::array<gpu::Array<float>, 3> arrays;
    const gpu::Dense left = place(a, (layout & 1) != 0, arrays[0]);
    const gpu::Dense right = place(b, (layout & 2) != 0, arrays[1]);
    const bool is_rounded = (layout & 4) != 0;
    Matrix out(7, 5);
    for (const bool accumulate : {false, true}) {
      multiply(left, right, accumulate ? arrays[2] : arrays[2].resize(out.values().size()),
               is_rounded ? gpu::Precision::kTf32 : gpu::Precision::kFloat, accumulate);
    }
    download(arrays[2], out.values());
    expect_near(out, twice, is_rounded ? 2e-2 : 1e-5);
  }
}

TEST(GpuProducts, SparseOnesMatchPlainLoopsWithEmptyRowsAndHubs) {
  start_cuda();
  Random random(0);
  const Matrix b = random_matrix(700, 64, random);
  for (const std::vector<std::uint32_t>& lengths :
       {std::vector<std::uint32_t>{0, 700, 0, 0, 3, 1, 0}, {0, 0}}) {
    SparseMatrix a;
    Dense plain = zeros(lengths.size(), b.rows());
    for (std::size_t row = 0; row < lengths.size(); ++row, a.pattern.end_row()) {
      for (std::uint32_t column = 0; column < lengths[row]; ++column) {
        a.pattern.columns.push_back(column);
        plain[row][column] = a.values.emplace_back(random.symmetric(1));
      }
    }
    gpu::SparseArray<float> left;
    left.assign(a.pattern, a.values);
    gpu::Array<float> right;
    gpu::Array<float> result;
    Matrix out(lengths.size(), b.columns());
    gpu::multiply(left, {right.assign(b.values()), b.columns()}, result.resize(out.values().size()));
    download(result, out.values());
    expect_near(out, product(plain, dense(b)), 1e-4);
  }
}

TEST(GpuMemory, WhatCannotFitIsRefusedWithItsSizeAndTheDeviceGoesOn) {
  start_cuda();
  gpu::Array<float> array;
  EXPECT_THAT([&] { array.resize(std::size_t{1} << 40U); }, fails_with("of the GPU's memory, which is"));
  EXPECT_THAT([] { gpu::as_index(std::size_t{1} << 31U); }, fails_with("2147483648 rows or entries"));
  std::vector<float> values(3, 1);
  download(array.assign_zeros(values.size()), values);
  EXPECT_THAT(values, testing::Each(0));
}

std::vector<TermId> all_terms(const Graph& graph) {
  std::vector<TermId> terms(graph.size());
  std::iota(terms.begin(), terms.end(), 0);
  return terms;
}

std::vector<std::pair<float, Pair>> comparable(const std::vector<ScoredPair>& pairs) {
  std::vector<std::pair<float, Pair>> result;
  for (const auto& [score, pair] : pairs) result.emplace_back(score, pair);
  return result;
}

void expect_same_scores(const Matrix& on_gpu, const Matrix& on_cpu, float tolerance) {
  EXPECT_THAT(std::vector(on_gpu.values().begin(), on_gpu.values().end()),
              testing::Pointwise(testing::FloatNear(tolerance),
                                 std::vector(on_cpu.values().begin(), on_cpu.values().end())));
}

class GpuModels : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] std::unique_ptr<Scorer> scorer_on(const Context& context, const Matrices& matrices) const {
    return model.make_scorer(context, graph, request.horizon, matrices);
  }
  [[nodiscard]] Matrices train_on(const Context& context) const {
    return model.train(context, graph, request).matrices;
  }

  const Model& model = find_model(GetParam());
  Corpus corpus = random_corpus(71, 300, 1);
  Graph graph{{}, corpus, month_of(2011)};
  TrainRequest request{{36}, {.trp = {.windows = 3, .epochs = 1}}};
  std::vector<TermId> terms = all_terms(graph);
};
INSTANTIATE_TEST_SUITE_P(Each, GpuModels, testing::Values("walk", "trp"),
                         [](const auto& each) { return each.param; });

TEST_P(GpuModels, AModelFromEitherDeviceScoresAlikeOnBoth) {
  for (const Context& trainer : {Context{}, on_tested_device()}) {
    const Matrices matrices = train_on(trainer);
    expect_same_scores(score_rows({.threads = 2}, graph, *scorer_on(on_tested_device(), matrices), terms),
                       score_rows({}, graph, *scorer_on({}, matrices), terms), 0.01F);
  }
}

TEST_P(GpuModels, TheTopIsThatOfASweepAndEachScoreIsThePairsOwn) {
  const auto scorer = scorer_on(on_tested_device(), train_on({}));
  const std::vector<TermId> some{1, 2, 5, 30, 31, graph.size() - 1};
  const auto is_wanted = [](const ScoredPair& each) { return (each.pair.a + each.pair.b) % 3 != 0; };
  for (const auto& [rows, count] :
       {std::pair(terms, 40U), {terms, 100'000U}, {some, 10U}, {{}, 10U}, {some, 0U}}) {
    const TopSearch search{"", rows, count, RankOrder(3), is_wanted};
    const auto top = scorer->top_pairs({}, graph, search);
    EXPECT_EQ(comparable(top), comparable(scorer->TileScorer::top_pairs({}, graph, search))) << count;
    for (std::size_t k = 0; k < top.size(); k += 37)
      EXPECT_EQ(scorer->score_pairs({}, std::span(&top[k].pair, 1))[0], top[k].score);
  }
}

TEST_P(GpuModels, ARankingCanBeCancelled) {
  const auto scorer = scorer_on(on_tested_device(), train_on({}));
  int polls = 0;
  const Context context{.cancelled = [&] { return ++polls > 2; }};
  const TopSearch search{"", terms, 10, RankOrder(0), [](const ScoredPair&) { return true; }};
  EXPECT_THROW((void)scorer->top_pairs(context, graph, search), Cancelled);
}

/// The features are in an order and of sizes that the model does not use, and all pairs tie without weights.
TEST(GpuWalk, AnyFeaturesScoreAsOnTheCpuAndTiesFallByTheSeed) {
  const Corpus corpus = random_corpus(600, 2500, 2);
  const Graph graph({}, corpus, month_of(2009));
  Random random(0);
  PairFeatures features = WalkFeatures({}, graph, {36}).pairs;
  features.sources = {kDeepCubes + 1, kShallowSquares, kDeepSquares + 2};
  features.scales = Matrix(graph.size(), features.sources.size());
  for (float& scale : features.scales.values()) scale = 2 + random.symmetric(1);
  features.traits = random_matrix(graph.size(), 5, random);
  features.gaps = 2;
  const Matrix wide = random_matrix(graph.size(), 21, random);
  const Matrix none(graph.size(), 0);
  features.vectors = {&none, &wide};
  const auto terms = all_terms(graph);
  for (const float bound : {0.3F, 0.0F}) {
    Network network(features.count());
    for (float& value : network.parameters().values()) value = random.symmetric(bound);
    const auto top_on = [&](const Context& context) {
      const auto engine = make_walk_engine(context);
      engine->load(features, network);
      return engine->top_pairs({}, graph,
                               {"", terms, 200, RankOrder(1), [](const ScoredPair&) { return true; }});
    };
    const auto on_gpu = top_on(on_tested_device());
    const auto on_cpu = top_on({});
    std::set<Pair> in_either;
    ASSERT_EQ(on_gpu.size(), on_cpu.size());
    for (std::size_t k = 0; k < on_cpu.size(); ++k) {
      EXPECT_NEAR(on_gpu[k].score, on_cpu[k].score, 0.01);
      in_either.insert({on_gpu[k].pair, on_cpu[k].pair});
    }
    EXPECT_LE(in_either.size(), on_cpu.size() + (bound == 0 ? 0 : 2));
  }
}

TEST(GpuCheck, PassesWhateverInstructionsTheCpuHas) {
  start_cuda();
  on_each_target([] { EXPECT_NO_THROW(check_cuda_trp_engine()); });
}

class GpuTrp : public testing::Test {
 protected:
  GpuTrp() {
    weights.randomize(0);
    for (std::size_t k = 0; k < (2 * gpu::rows_per_product()) + 5; ++k)
      pairs.push_back(
          {static_cast<TermId>(random.below(graph.size())), static_cast<TermId>(random.below(graph.size()))});
  }

  Corpus corpus = random_corpus(50, 200, 1);
  Graph graph{{}, corpus, month_of(2011)};
  Random random{0};
  Matrix features = random_matrix(graph.size(), 10, random);
  TrpWeights weights{10, false};
  SparsityPattern links = graph.links();
  std::vector<SageInput> inputs{2, {&features, {{{&links, &links}, {&links, &links}}}}};
  std::vector<Pair> pairs;
  std::unique_ptr<TrpEngine> on_gpu = make_trp_engine(on_tested_device());
  std::unique_ptr<TrpEngine> on_cpu = make_trp_engine({});
};

TEST_F(GpuTrp, NewTermsAndSeveralProductsOfPairsGiveTheCpusStates) {
  const Matrix added = random_matrix(3, 10, random);
  pairs.back() = {graph.size() + 2, 1};
  for (TrpEngine* engine : {on_gpu.get(), on_cpu.get()}) {
    engine->encode({}, weights, inputs);
    engine->add_terms({}, added);
    engine->add_terms({}, Matrix(0, 10));
  }
  expect_same_scores(on_gpu->embeddings(1), on_cpu->embeddings(1), 1e-3F);
  expect_same_scores(on_gpu->states({}, pairs, 2), on_cpu->states({}, pairs, 2), 2e-3F);
  const auto logits = on_gpu->logits({}, pairs, 2);
  for (std::size_t k = 0; k < pairs.size(); k += pairs.size() / 11)
    EXPECT_EQ(on_gpu->logits({}, std::span(&pairs[k], 1), 2)[0], logits[k]) << k;
  EXPECT_THAT(on_gpu->logits({}, {}, 2), testing::IsEmpty());
}

TEST_F(GpuTrp, ASampleThatIsDrawnAgainAtTheSameAddressIsUsed) {
  for (SageInput& input : inputs) input.neighbors[0].is_sample = input.neighbors[1].is_sample = true;
  on_gpu->encode({}, weights, inputs);
  (void)on_gpu->embeddings(0);
  links = {FlatArray<std::size_t>(graph.size() + 1), {}};
  on_gpu->encode({}, weights, inputs);
  on_cpu->encode({}, weights, inputs);
  expect_same_scores(on_gpu->embeddings(0), on_cpu->embeddings(0), 1e-3F);
}

TEST_F(GpuTrp, TheEncodersOwnGradientIsTheCpus) {
  const Matrix errors = random_matrix(graph.size(), kTrpWidth, random);
  const auto gradient_on = [&](TrpEngine& engine) {
    engine.encode({}, weights, inputs);
    return engine.encoder_gradient({}, errors).all();
  };
  const Matrix expected = gradient_on(*on_cpu);
  expect_same_scores(gradient_on(*on_gpu), expected, 0.05F * std::ranges::max(expected.values()));
}

}  // namespace
}  // namespace forelink::test
