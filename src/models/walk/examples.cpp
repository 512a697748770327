#include "models/walk/examples.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/random.h"
#include "models/walk/engine.h"

namespace forelink {
namespace {

constexpr double kUnlabeledPerLabeled = 8;
constexpr double kShareByWalk = 0.6;
constexpr std::size_t kPilotBlocks = 16;

/// Reads one walk feature, before its logarithm is taken, from the tiles of a block.
class RawFeature {
 public:
  RawFeature(const PairFeatures& features, std::size_t feature, std::span<const TermId> rows)
      : features_(&features), feature_(feature) {
    for (std::size_t r = 0; r < rows.size(); ++r) row_scales_[r] = features.scales(rows[r], feature);
  }

  /// The values in column `c` of a tile, which is that of `term`.
  [[nodiscard]] std::array<float, kBlockRows> column(const TileWalks& walks, std::size_t c,
                                                     TermId term) const {
    const float* source = &walks[features_->sources[feature_]][c * kBlockRows];
    const float scale = features_->scales(term, feature_);
    std::array<float, kBlockRows> values{};
    for (std::size_t r = 0; r < kBlockRows; ++r) values[r] = source[r] * row_scales_[r] * scale;
    return values;
  }

 private:
  const PairFeatures* features_;
  std::size_t feature_;
  std::array<float, kBlockRows> row_scales_{};
};

class Sampler {
 public:
  Sampler(const Context& context, const WalkEngine& engine, const Graph& graph, const WalkFeatures& features,
          float offset)
      : context_(&context),
        engine_(&engine),
        graph_(&graph),
        features_(&features),
        offset_(offset),
        blocks_(worker_count(context)) {}

  /// Sets the rates so that about `count` pairs are drawn.
  void aim_at(double count) {
    const double total = walk_over_candidates();
    per_walk_ = total > 0 ? static_cast<float>(kShareByWalk * count / total) : 0;
    const double share = total > 0 ? 1 - kShareByWalk : 1;
    uniform_ = static_cast<float>(share * count / static_cast<double>(graph_->candidate_count()));
  }

  /// Returns the training rows for the block of terms from `first`. `labeled` holds its labeled pairs, of
  /// which a share `kept` is used.
  std::vector<float> draw(TermId first, std::span<Pair> labeled, double kept, Random random,
                          std::size_t worker) {
    std::vector<TermId> rows(std::min<std::size_t>(kBlockRows, graph_->size() - first));
    std::iota(rows.begin(), rows.end(), first);
    std::ranges::sort(labeled, {}, [](Pair pair) { return Pair{pair.b, pair.a}; });
    const RawFeature walk(features_->pairs, features_->recent_walk, rows);
    std::vector<float> out;
    // The unlabeled pairs are the arrivals of a Poisson process, so most columns need no random number.
    auto until_arrival = static_cast<float>(random.exponential());
    visit_columns(rows, first, worker, [&](const TileWalks& walks, std::size_t c, TermId b) {
      auto rates = walk.column(walks, c, b);
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (std::size_t r = 0; r < kBlockRows; ++r) {
        rates[r] = std::min(1.0F, uniform_ + (per_walk_ * rates[r]));
        sum += rates[r];
      }
      if (sum < until_arrival && (labeled.empty() || labeled[0].b != b)) {
        until_arrival -= sum;
        return;
      }
      for (std::size_t r = 0; r < rows.size() && rows[r] < b; ++r) {
        const auto add = [&](float label) {
          const std::size_t count = features_->pairs.count();
          out.resize(out.size() + count);
          features_->pairs.write(rows[r], b, walks, (c * kBlockRows) + r, std::span(out).last(count));
          out.insert(out.end(), {offset_ + std::log(static_cast<float>(kept) / rates[r]), label});
        };
        const bool is_labeled = !labeled.empty() && labeled[0] == Pair{rows[r], b};
        if (is_labeled) labeled = labeled.subspan(1);
        if (is_labeled && random.uniform() < kept) add(1);
        for (until_arrival -= rates[r]; until_arrival < 0;
             until_arrival += static_cast<float>(random.exponential())) {
          if (!is_labeled && !graph_->link(b, rows[r])) add(0);
        }
      }
    });
    out.shrink_to_fit();
    return out;
  }

 private:
  /// Calls `visit(tile, column in the tile, term)` for each term from `first` on.
  template <typename Visit>
  void visit_columns(std::span<const TermId> rows, TermId first, std::size_t worker, Visit visit) {
    auto& block = blocks_[worker];
    if (!block) block = engine_->make_walks(features_->pairs.matrices);
    block->start(rows, first);
    TileWalks walks{};
    for (TermId column = first; column < graph_->size(); ++column) {
      const std::size_t c = (column - first) % kTileColumns;
      if (c == 0) block->read(column, walks);
      visit(walks, c, column);
    }
  }

  /// The walk's sum over all candidates, estimated from evenly spaced rows. It only sets the sample's size.
  double walk_over_candidates() {
    const std::size_t count = std::min<std::size_t>(graph_->size(), kPilotBlocks * kBlockRows);
    std::vector<double> sums(count);
    parallel_blocks(*context_, count, kBlockRows,
                    [&](std::size_t begin, std::size_t end, std::size_t worker) {
                      std::vector<TermId> rows;
                      std::vector<std::span<const TermId>> links;
                      for (auto k = begin; k < end; ++k) {
                        rows.push_back(static_cast<TermId>(((2 * k) + 1) * graph_->size() / (2 * count)));
                        links.push_back(graph_->links().row(rows.back()));
                      }
                      const RawFeature walk(features_->pairs, features_->recent_walk, rows);
                      visit_columns(rows, 0, worker, [&](const TileWalks& walks, std::size_t c, TermId b) {
                        const auto values = walk.column(walks, c, b);
                        for (std::size_t r = 0; r < rows.size(); ++r) {
                          if (!links[r].empty() && links[r][0] == b) {
                            links[r] = links[r].subspan(1);
                          } else if (rows[r] != b) {
                            sums[begin + r] += values[r];
                          }
                        }
                      });
                    });
    return std::accumulate(sums.begin(), sums.end(), 0.0) * graph_->size() / static_cast<double>(2 * count);
  }

  const Context* context_;
  const WalkEngine* engine_;
  const Graph* graph_;
  const WalkFeatures* features_;
  float offset_;
  std::vector<std::unique_ptr<WalkBlock>> blocks_;
  float uniform_ = 0;
  float per_walk_ = 0;
};

/// On a large graph every nth block of rows gives enough examples. Returns n, and drops the others' pairs.
std::size_t keep_some_blocks(const Graph& graph, std::size_t most_labeled, std::vector<Pair>& labeled) {
  constexpr std::size_t kFewestBlocks = 128;
  constexpr std::uint64_t kMostPairs = 500'000'000;
  const std::size_t wanted =
      std::max<std::size_t>(labeled.size() / (4 * most_labeled), graph.candidate_count() / kMostPairs);
  const std::size_t stride =
      std::max<std::size_t>(1, std::min(wanted, graph.size() / kBlockRows / kFewestBlocks));
  const auto is_left_out = [&](Pair pair) { return (pair.a / kBlockRows) % stride != stride / 2; };
  if (std::ranges::all_of(labeled, is_left_out)) return 1;
  std::erase_if(labeled, is_left_out);
  labeled.shrink_to_fit();
  return stride;
}

}  // namespace

void add_examples(const Context& context, const WalkEngine& engine, const Graph& graph,
                  const WalkFeatures& features, std::vector<Pair> labeled, std::size_t most_labeled,
                  float offset, std::uint64_t seed, TrainingSet& examples) {
  const std::size_t stride = keep_some_blocks(graph, most_labeled, labeled);
  const auto used = static_cast<double>(std::min(labeled.size(), most_labeled));
  Sampler sampler(context, engine, graph, features, offset);
  sampler.aim_at(kUnlabeledPerLabeled * used * static_cast<double>(stride));

  // The pairs are divided among the blocks first, since each block reorders its own.
  const std::size_t blocks = blocks_in(graph.size(), kBlockRows);
  std::vector<std::span<Pair>> labeled_in(blocks);
  for (std::size_t block = 0; block < blocks; ++block) {
    labeled_in[block] =
        std::ranges::equal_range(labeled, block, {}, [](Pair pair) { return pair.a / kBlockRows; });
  }
  const std::size_t before = examples.parts.size();
  examples.parts.resize(before + blocks);
  examples.features = features.pairs.count();
  examples.labeled += static_cast<std::size_t>(used);
  Progress progress(context, "Gathering examples as of " + format_cutoff(graph.cutoff()),
                    blocks * (blocks + 1) / 2);
  parallel_for(context, blocks, [&](std::size_t block, std::size_t worker) {
    if (block % stride == stride / 2)
      examples.parts[before + block] =
          sampler.draw(static_cast<TermId>(block * kBlockRows), labeled_in[block],
                       used / static_cast<double>(labeled.size()), Random(derive_seed(seed, block)), worker);
    progress.advance(blocks - block);
  });
}

}  // namespace forelink
