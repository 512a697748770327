#include "models/trp/scorer.h"
#include "models/trp/trp.h"
#include "support.h"

namespace forelink::test {
namespace {

TEST(TrpWithoutCuda, TheDeviceIsRefusedInTrainingAndInScoring) {
  const Corpus corpus = random_corpus(60, 260, 1);
  const Graph graph({}, corpus, month_of(2011));
  const TrainRequest request{{36}, {.trp = {.windows = 2, .epochs = 1}}};
  const Context cuda{.device = Device::kCuda};
  const auto refusal = fails_with("this build has no CUDA back end. Use --device cpu.");
  const Matrices matrices = train_trp({}, graph, request).matrices;
  EXPECT_THAT([&] { train_trp(cuda, graph, request); }, refusal);
  EXPECT_THAT([&] { make_trp_scorer(cuda, graph, request.horizon, matrices); }, refusal);
}

}  // namespace
}  // namespace forelink::test
