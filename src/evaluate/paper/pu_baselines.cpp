#include "evaluate/paper/pu_baselines.h"

#include <algorithm>

#include "base/message.h"
#include "base/parallel.h"
#include "compute/dense.h"
#include "models/embeddings/node_vectors.h"
#include "models/trp/graph_sage.h"
#include "models/trp/training_pairs.h"
#include "models/trp/trp.h"
#include "pu/classifiers.h"
#include "pu/folds.h"
#include "pu/priors.h"

namespace forelink {
namespace {

using Sample = PuBaselines::Training;

constexpr std::size_t kMostTrainingPairs = 50'000;

struct Fitted {
  Linear model;
  /// The share of positives among all the training pairs, as TRP's prior is, for the methods that have one.
  std::optional<double> prior = {};
};

double labeled_share(const Sample& data) {
  return static_cast<double>(std::ranges::count(data.labels, 1)) / static_cast<double>(data.labels.size());
}

Fitted by_share(const Sample& data, double share) {
  return {scar_c(*data.rows, data.labels, frequency_from_share(share, data.labels), {}).model,
          std::lerp(labeled_share(data), 1.0, share)};
}

/// penL1 reads held-out scores. Among hundreds of columns its basis functions all miss the labeled pairs, and
/// it answers 1.
template <Risk Kind>
Fitted by_risk(const Sample& data) {
  const auto scores = cross_validated_scores(*data.context, *data.rows, data.labels, {}, data.seed);
  const double share = penl1_share(*data.context, *rows_of_scores(scores), data.labels, data.seed);
  const double prior = std::lerp(labeled_share(data), 1.0, share);
  return {minimize_risk(*data.context, *data.rows, data.labels, Kind, prior), prior};
}

struct Method {
  std::string_view name;
  Fitted (*fit)(const Sample&);
};

constexpr std::array kMethods{
    Method{"supervised",
           [](const Sample& data) { return Fitted{fit_linear(*data.rows, Targets(data.labels))}; }},
    Method{"scar_c",
           [](const Sample& data) {
             return by_share(data, share_from_frequency(data.past_frequency, data.labels));
           }},
    Method{"scar_km2",
           [](const Sample& data) {
             return by_share(data, km_shares(*data.context, *data.rows, data.labels, data.seed)[1]);
           }},
    Method{"scar_tice",
           [](const Sample& data) {
             return by_share(data, tice_share(*data.context, *data.rows, data.labels, data.seed));
           }},
    Method{"sar_em",
           [](const Sample& data) {
             return Fitted{sar_em(*data.context, *data.rows, *data.ages, data.labels, {}).model};
           }},
    Method{"elkan",
           [](const Sample& data) {
             return Fitted{
                 elkan_noto_reweighted(*data.context, *data.rows, data.labels, Frequency::kE1, {}, data.seed)
                     .model};
           }},
    Method{"penl1_nnpu", by_risk<Risk::kNnpu>},
    Method{"penl1_upu", by_risk<Risk::kUpu>}};

/// Concatenates the embeddings. Where one needs links, a new term gets the mean vector of the 10% of known
/// terms with the fewest links.
Matrix node_vectors(const Context& context, const Windows& windows, const SampledSplit& split,
                    std::span<const NodeEmbedding> embeddings, std::uint64_t seed) {
  Matrix texts(split.size(), kLsiRank);
  const Matrix added = features_by_description(context, windows.space, split.new_terms);
  std::ranges::copy(added.values(),
                    std::ranges::copy(windows.features.back().values(), texts.values().begin()).out);
  std::vector<Matrix> parts;
  std::size_t width = 0;
  for (const NodeEmbedding embedding : embeddings) {
    if (embedding == NodeEmbedding::kLsi) parts.push_back(texts);
    if (embedding == NodeEmbedding::kNode2vec) parts.push_back(node2vec(context, windows.links.back(), seed));
    if (embedding == NodeEmbedding::kDynAe) parts.push_back(dyn_ae(context, windows.links, seed));
    if (embedding == NodeEmbedding::kGraphSage)
      parts.push_back(graph_sage(context, windows.links.back(), texts, seed));
    width += parts.back().columns();
  }
  Matrix vectors(split.size(), width);
  std::size_t column = 0;
  for (const Matrix& part : parts) {
    for (std::size_t term = 0; term < part.rows(); ++term)
      std::ranges::copy(part.row(term), &vectors(term, column));
    const std::size_t fewest = blocks_in(split.graph->size(), 10);
    std::vector<float> mean(part.columns());
    for (std::size_t k = 1; k <= fewest; ++k)
      add_scaled(part.row(split.graph->size() - k), 1 / static_cast<float>(fewest), mean);
    for (auto term = part.rows(); term < vectors.rows(); ++term)
      std::ranges::copy(mean, &vectors(term, column));
    column += part.columns();
  }
  return vectors;
}

}  // namespace

std::vector<std::string> PuBaselines::names() {
  std::vector<std::string> all;
  for (const Method& method : kMethods) all.emplace_back(method.name);
  return all;
}

PuBaselines::PuBaselines(const Context& context, const SampledSplit& split, const TrainRequest& request,
                         std::span<const NodeEmbedding> embeddings)
    : split_(&split) {
  if (embeddings.empty())
    throw UsageError(message("the baselines need a node embedding. Name one with <node-embedding>."));
  const Graph& graph = *split.graph;
  const Windows windows(context, graph, request.horizon, as_in_paper(request).trp, request.seed);
  vectors_ = node_vectors(context, windows, split, embeddings, request.seed);
  TrainingPairs training(windows, request.seed);
  training.pairs.resize(std::min(training.pairs.size(), kMostTrainingPairs));
  for (std::size_t k = 0; k < training.pairs.size(); ++k)
    training_.labels.push_back(training.labeled_from[k] < windows.count() ? 1 : 0);
  if (std::ranges::count(training_.labels, 0) == 0)
    throw ShortHistory(
        message("every pair is linked by the cut-off, so the baselines have no unlabeled ones. Use an "
                "earlier <until>."));
  const auto earlier = std::ranges::count_if(
      graph.first_linked(), [&](Month month) { return month <= graph.cutoff() - request.horizon.months; });
  std::vector<float> ages(training.pairs.size());
  for (std::size_t k = 0; k < ages.size(); ++k)
    ages[k] = static_cast<float>(windows.count() - training.counted_from[k]);
  training_.ages = rows_of_scores(ages);
  training_.context = &context;
  training_.rows = pair_rows(vectors_, std::move(training.pairs));
  training_.past_frequency = static_cast<double>(earlier) / static_cast<double>(graph.first_linked().size());
  training_.seed = request.seed;
}

PaperRow PuBaselines::test(const std::string& name) const {
  const Fitted fitted = std::ranges::find(kMethods, name, &Method::name)->fit(training_);
  PaperRow row = judge(name, *split_, {fitted.model.scores(*pair_rows(vectors_, split_->pairs))});
  row.prior = fitted.prior;
  row.labeled_share = labeled_share(training_);
  return row;
}

}  // namespace forelink
