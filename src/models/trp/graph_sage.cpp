#include "models/trp/graph_sage.h"

#include "base/progress.h"
#include "base/random.h"
#include "compute/adam.h"
#include "compute/dense.h"
#include "models/trp/engine.h"
#include "pu/linear.h"

namespace forelink {

Matrix graph_sage(const Context& context, const SparsityPattern& links, const Matrix& features,
                  std::uint64_t seed) {
  constexpr std::size_t kSteps = 100;
  constexpr std::size_t kBatch = 4096;
  constexpr int kNegatives = 5;
  // The embeddings have length 1, so their products are stretched to reach the ends of the sigmoid.
  constexpr float kSharpness = 5;
  SparsityPattern all = links;
  all.starts.resize(features.rows() + 1, all.starts.back());
  const SageInput input{&features, {{{&all, &all}, {&all, &all}}}};
  TrpWeights weights(features.columns(), false);
  weights.randomize(seed);
  Matrix moments = adam_moments(weights.all().columns());
  const auto engine = make_trp_engine(context);
  Random random(seed);
  Progress progress(context, "Training GraphSAGE", kSteps);
  for (std::size_t step = 1;; ++step, progress.advance()) {
    engine->encode(context, weights, {&input, 1});
    const Matrix& vectors = engine->embeddings(0);
    if (step > kSteps) return vectors;
    Matrix errors(vectors.rows(), kTrpWidth);
    const auto add_pair = [&](std::size_t a, std::size_t b, float target) {
      const auto slope =
          static_cast<float>((sigmoid(kSharpness * dot(vectors.row(a), vectors.row(b))) - target) / kBatch);
      add_scaled(vectors.row(b), slope, errors.row(a));
      add_scaled(vectors.row(a), slope, errors.row(b));
    };
    for (std::size_t k = 0; k < kBatch; ++k) {
      const std::size_t term = random.below(links.rows());
      add_pair(term, links.row(term)[random.below(links.row(term).size())], 1);
      for (int n = 0; n < kNegatives; ++n) add_pair(term, random.below(links.rows()), 0);
    }
    const TrpWeights gradient = engine->encoder_gradient(context, std::move(errors));
    adam_update({step, 0.01}, gradient.all().values(), moments, weights.all().values());
  }
}

}  // namespace forelink
