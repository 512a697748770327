#include "models/relation/scorer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "compute/dense.h"
#include "models/relation/path_block.h"

namespace forelink {
namespace {

/// A tile is a block's anchors against so many terms, whose layers then stay in the first-level cache.
constexpr std::size_t kTileTerms = 2;
constexpr std::size_t kTileWidth = kTileTerms * kAnchors;

/// The traits' share of the first layer, which is the same for all of a term's pairs.
Matrix trait_sums(const RelationFeatures& features, const Network& network, Side side) {
  const Matrix& traits = features.traits[side];
  const std::size_t first = features.first_trait(side);
  Matrix sums(traits.rows(), kHiddenUnits);
  multiply(traits.view(), network.parameters().view().slice(first, first + traits.columns()), sums.values());
  return sums;
}

/// Runs the network over a block, with a pair in each vector lane.
class BlockNetwork {
 public:
  BlockNetwork(const RelationFeatures& features, const Network& network, const BySide<Matrix>& sums,
               Side side)
      : features_(&features),
        network_(&network),
        anchor_sums_(&sums[side]),
        other_sums_(&sums[opposite(side)]),
        inputs_(features.paths.size(), kTileWidth),
        biases_(kHiddenUnits, kAnchors),
        first_(kHiddenUnits, kTileWidth),
        second_(first_),
        slopes_(first_),
        logits_(kTileWidth) {}

  /// Fills a row of `scores` for each anchor.
  void score(const PathBlock& block, std::span<const std::uint32_t> anchors, Matrix& scores) {
    const Matrix& parameters = network_->parameters();
    for (std::size_t unit = 0; unit < kHiddenUnits; ++unit) {
      for (std::size_t lane = 0; lane < anchors.size(); ++lane)
        biases_(unit, lane) =
            (*anchor_sums_)(anchors[lane], unit) + parameters(network_->first_bias_row(), unit);
    }
    for (std::size_t other = 0; other < scores.columns(); other += kTileTerms) {
      const std::size_t terms = std::min(kTileTerms, scores.columns() - other);
      for (std::size_t k = 0; k < terms; ++k) load(block, other + k, k * kAnchors);
      run();
      for (std::size_t lane = 0; lane < anchors.size(); ++lane) {
        for (std::size_t k = 0; k < terms; ++k) scores(lane, other + k) = logits_[(k * kAnchors) + lane];
      }
    }
  }

 private:
  void load(const PathBlock& block, std::size_t other, std::size_t at) {
    for (std::size_t path = 0; path < inputs_.rows(); ++path) {
      const float scale = features_->paths[path].scale;
      const float* __restrict entries = block.entries(path).row(other).data();
      float* __restrict inputs = &inputs_(path, at);
      for (std::size_t lane = 0; lane < kAnchors; ++lane)
        inputs[lane] = rough_log2(1 + (scale * entries[lane]));
    }
    for (std::size_t unit = 0; unit < kHiddenUnits; ++unit) {
      const float sum = (*other_sums_)(other, unit);
      const float* __restrict biases = biases_.row(unit).data();
      float* __restrict first = &first_(unit, at);
      for (std::size_t lane = 0; lane < kAnchors; ++lane) first[lane] = biases[lane] + sum;
    }
  }

  void run() {
    const Matrix& parameters = network_->parameters();
    const auto rows = [&](std::size_t first, std::size_t count) {
      return parameters.view().slice(first, first + count);
    };
    multiply(rows(0, inputs_.rows()).transposed(), inputs_.view(), first_.values(), true);
    hardswish(first_.values(), slopes_.values());
    for (std::size_t unit = 0; unit < kHiddenUnits; ++unit)
      std::fill_n(second_.row(unit).begin(), kTileWidth, parameters(network_->second_bias_row(), unit));
    multiply(rows(network_->second_weights_row(), kHiddenUnits).transposed(), first_.view(), second_.values(),
             true);
    hardswish(second_.values(), slopes_.values());
    std::ranges::fill(logits_, parameters(network_->output_bias_row(), 0));
    multiply(rows(network_->output_weights_row(), 1), second_.view(), logits_, true);
  }

  const RelationFeatures* features_;
  const Network* network_;
  const Matrix* anchor_sums_;
  const Matrix* other_sums_;
  Matrix inputs_;
  Matrix biases_;
  Matrix first_;
  Matrix second_;
  Matrix slopes_;
  Floats logits_;
};

}  // namespace

void RelationScorer::sweep(const Context& context, const std::string& step, Side side,
                           std::span<const std::uint32_t> anchors, const RowVisitor& visit) const {
  const BySide<Matrix> sums{trait_sums(*features_, network_, kSubjects),
                            trait_sums(*features_, network_, kObjects)};
  std::vector<Matrix> rows(worker_count(context));
  visit_blocks(
      context, step, *features_, side, anchors,
      [&](const PathBlock& block, std::size_t first, std::size_t count, std::size_t worker) {
        Matrix& scores = rows[worker];
        if (scores.rows() == 0) scores = Matrix(kAnchors, statements().size(opposite(side)));
        BlockNetwork(*features_, network_, sums, side).score(block, anchors.subspan(first, count), scores);
        for (std::size_t lane = 0; lane < count; ++lane) {
          mark_no_candidates(*features_, side, anchors[first + lane], kNoCandidate, scores.row(lane));
          visit(anchors[first + lane], scores.row(lane), worker);
        }
      });
}

std::vector<float> RelationScorer::score_pairs(const Context& context, std::span<const Pair> pairs) const {
  std::vector<std::size_t> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  const auto subject_of = [&](std::size_t k) { return pairs[k].a; };
  std::ranges::sort(order, {}, subject_of);
  std::vector<std::uint32_t> subjects(order.size());
  std::ranges::transform(order, subjects.begin(), subject_of);
  subjects.erase(std::ranges::unique(subjects).begin(), subjects.end());
  std::vector<float> scores(pairs.size());
  sweep(context, "Scoring pairs", kSubjects, subjects, [&](std::uint32_t subject, auto row, std::size_t) {
    for (const std::size_t k : std::ranges::equal_range(order, subject, {}, subject_of))
      scores[k] = row[pairs[k].b];
  });
  return scores;
}

std::vector<Driver> RelationScorer::drivers(Pair pair) const {
  PathBlock block(*features_, kSubjects);
  block.start(std::span(&pair.a, 1));
  // Each row lacks one kind of evidence, but the last, which has all.
  Matrix inputs(kGroundNames.size() + 1, features_->count());
  for (std::size_t row = 0; row < inputs.rows(); ++row) block.write(0, pair.b, inputs.row(row));
  for (std::size_t path = 0; path < features_->paths.size(); ++path)
    inputs(static_cast<std::size_t>(features_->paths[path].ground), path) = 0;
  NetworkPass pass(inputs.rows());
  const auto logits = pass.forward(network_, inputs.view());
  std::vector<Driver> drivers;
  for (std::size_t ground = 0; ground < kGroundNames.size(); ++ground) {
    if (logits[ground] != logits.back())
      drivers.push_back({std::string(kGroundNames[ground]), std::exp(logits.back() - logits[ground])});
  }
  std::ranges::stable_sort(drivers, std::greater(),
                           [](const Driver& each) { return std::abs(std::log(each.factor)); });
  return drivers;
}

PlainScore plain_score(const RelationFeatures& features, std::string_view baseline) {
  const auto [walk, subject, object] = features.plain_features();
  if (baseline == "popularity") return {features.count(), {{subject, 1}, {object, 1}}};
  return {features.count(), {{walk, 1}, {subject, 0.5F}, {object, 0.5F}}};
}

}  // namespace forelink
