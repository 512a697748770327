#include "models/baselines.h"

#include <algorithm>

#include "models/walk/engine.h"

namespace forelink {
namespace {

/// Scores a pair as walk(i, j) scale_i scale_j. The walk is a power of one matrix, or 1 without a matrix.
class ScaledWalk : public Scorer {
 public:
  explicit ScaledWalk(std::vector<float> scales) : scales_(std::move(scales)) {}
  /// The walk is over the links' decayed weights, or without a decay over the plain links.
  ScaledWalk(const Context& context, const Graph& graph, Span horizon, std::optional<Decay> decay,
             std::size_t source)
      : engine_(make_walk_engine(context)), source_(source) {
    const auto make = [&] {
      const Backbone backbone(context, graph, recent_decay(horizon),
                              affordable_links(graph, kMostWalkEntries));
      matrices_ = {backbone.links(), Floats(backbone.links()->columns.size() * kChannels), {}};
      scales_ =
          set_walk_channel(backbone.select(decay ? LinkWeights(context, graph, *decay) : LinkWeights(graph)),
                           0, matrices_.deep);
    };
    graph.cache().keep(decay ? "decayed_walk" : "plain_walk", make, matrices_, scales_);
  }

  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override {
    return std::make_unique<Block>(*this);
  }

 private:
  class Block : public BlockScorer {
   public:
    explicit Block(const ScaledWalk& owner) : owner_(&owner) {
      if (owner.engine_) walks_ = owner.engine_->make_walks(owner.matrices_);
      tile_[owner.source_].fill(1);
    }

    void start(std::span<const TermId> rows, TermId first_column) override {
      if (walks_) walks_->start(rows, first_column);
      std::ranges::transform(rows, row_scales_.begin(), [&](TermId row) { return owner_->scales_[row]; });
    }

    void score(TermId column, TileValues& scores) override {
      if (walks_) walks_->read(column, tile_);
      const TileValues& walks = tile_[owner_->source_];
      for (std::size_t c = 0; c < std::min(kTileColumns, owner_->scales_.size() - column); ++c) {
        const float scale = owner_->scales_[column + c];
        for (std::size_t r = 0; r < kBlockRows; ++r) {
          scores[(c * kBlockRows) + r] = walks[(c * kBlockRows) + r] * row_scales_[r] * scale;
        }
      }
    }

   private:
    TileWalks tile_{};
    const ScaledWalk* owner_;
    std::unique_ptr<WalkBlock> walks_;
    std::array<float, kBlockRows> row_scales_{};
  };

  std::unique_ptr<WalkEngine> engine_;
  WalkMatrices matrices_;
  std::size_t source_ = 0;
  std::vector<float> scales_;
};

std::unique_ptr<Scorer> resource_allocation(const Context& context, const Graph& graph, Span horizon) {
  return std::make_unique<ScaledWalk>(context, graph, horizon, std::nullopt, kDeepSquares);
}

std::unique_ptr<Scorer> degree_product(const Context& /*context*/, const Graph& graph, Span /*horizon*/) {
  return std::make_unique<ScaledWalk>(LinkWeights(graph).strengths);
}

}  // namespace

std::unique_ptr<Scorer> decayed_walk(const Context& context, const Graph& graph, Span horizon) {
  return std::make_unique<ScaledWalk>(context, graph, horizon, recent_decay(horizon), kDeepCubes);
}

const std::vector<Baseline>& baselines() {
  static const std::vector<Baseline> kAll{{"decayed_walk", decayed_walk},
                                          {"resource_allocation", resource_allocation},
                                          {"degree_product", degree_product}};
  return kAll;
}

}  // namespace forelink
