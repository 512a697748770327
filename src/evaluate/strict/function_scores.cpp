#include "evaluate/strict/function_scores.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forelink/error.h"

namespace forelink {
namespace {

PastGraph describe_graph(const Graph& graph, Span horizon) {
  PastGraph past{graph.cutoff(),
                 horizon,
                 {},
                 {},
                 graph.links().starts,
                 graph.links().columns,
                 graph.first_linked(),
                 graph.paper_terms().starts,
                 graph.paper_terms().columns,
                 graph.months()};
  for (TermId term = 0; term < graph.size(); ++term) {
    past.names.push_back(graph.term(term).name);
    past.ids.push_back(graph.term(term).id);
  }
  return past;
}

class FunctionScorer : public Scorer {
 public:
  FunctionScorer(const Context& context, const ScoreFunction& function, const Graph& graph, Span horizon,
                 std::span<const Pair> new_links)
      : name_(function.name),
        graph_(&graph),
        score_(function.make(describe_graph(graph, horizon))),
        new_links_(new_links) {
    std::vector<TermId> terms(graph.size());
    std::iota(terms.begin(), terms.end(), 0);
    std::vector<float> scores(new_links.size());
    std::vector<std::size_t> waiting;
    sweep_pairs(context, "Asking " + name_, graph, *this, terms, [&](const ScoredTile& tile, std::size_t) {
      if (tile.column == tile.rows[0]) {
        const auto [begin, end] = links_of(tile.rows);
        waiting.resize(end - begin);
        std::iota(waiting.begin(), waiting.end(), begin);
        std::ranges::sort(waiting, std::greater(), [&](std::size_t k) { return new_links[k].b; });
      }
      for (; !waiting.empty() && new_links[waiting.back()].b < tile.column + kTileColumns;
           waiting.pop_back()) {
        const auto [a, b] = new_links[waiting.back()];
        scores[waiting.back()] = tile.scores[((b - tile.column) * kBlockRows) + a - tile.rows[0]];
      }
    });
    kept_ = std::move(scores);
  }

  [[nodiscard]] std::unique_ptr<BlockScorer> make_block() const override {
    return std::make_unique<Block>(*this);
  }

  [[nodiscard]] std::vector<float> score_pairs(const Context& context,
                                               std::span<const Pair> pairs) const override {
    return std::ranges::equal(pairs, new_links_) ? kept_ : Scorer::score_pairs(context, pairs);
  }

 private:
  class Block : public BlockScorer {
   public:
    explicit Block(const FunctionScorer& owner) : owner_(&owner) {}

    void start(std::span<const TermId> rows, TermId first_column) override {
      const Graph& graph = *owner_->graph_;
      a_.clear();
      b_.clear();
      for (const TermId a : rows) {
        auto links = graph.links().row(a);
        for (TermId b = std::max(a + 1, first_column); b < graph.size(); ++b) {
          while (!links.empty() && links[0] < b) links = links.subspan(1);
          if (!links.empty() && links[0] == b) continue;
          a_.push_back(a);
          b_.push_back(b);
        }
      }
      answers_.resize(a_.size());
      if (!a_.empty()) owner_->score_(a_, b_, answers_);

      scores_.assign((graph.size() + kTileColumns) * kBlockRows, kNoCandidate);
      for (std::size_t k = 0, row = 0; k < a_.size(); ++k) {
        while (rows[row] != a_[k]) ++row;
        scores_[(b_[k] * kBlockRows) + row] = owner_->checked(answers_[k], {a_[k], b_[k]});
      }
      for (std::size_t row = 0; row < rows.size() && !owner_->kept_.empty(); ++row) {
        const auto [begin, end] = owner_->links_of(rows.subspan(row, 1));
        for (auto k = begin; k < end; ++k)
          scores_[(owner_->new_links_[k].b * kBlockRows) + row] = owner_->kept_[k];
      }
    }

    void score(TermId column, TileValues& scores) override {
      std::copy_n(&scores_[column * kBlockRows], kTilePairs, scores.begin());
    }

   private:
    const FunctionScorer* owner_;
    std::vector<TermId> a_;
    std::vector<TermId> b_;
    std::vector<float> answers_;
    std::vector<float> scores_;
  };

  /// The range of the new links whose first term is among consecutive rows.
  [[nodiscard]] std::pair<std::size_t, std::size_t> links_of(std::span<const TermId> rows) const {
    return {std::ranges::lower_bound(new_links_, rows.front(), {}, &Pair::a) - new_links_.begin(),
            std::ranges::upper_bound(new_links_, rows.back(), {}, &Pair::a) - new_links_.begin()};
  }

  [[nodiscard]] float checked(float score, Pair pair) const {
    if (std::isnan(score)) {
      throw Error(
          fmt::format("the score that '{}' gives {} and {} is not a number. Give such pairs a low one.",
                      name_, graph_->term(pair.a).name, graph_->term(pair.b).name));
    }
    // Adding zero turns -0 into 0, which sorts by its bits as by its value.
    return std::clamp(score, std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max()) + 0.0F;
  }

  std::string name_;
  const Graph* graph_;
  PairScores score_;
  std::span<const Pair> new_links_;
  std::vector<float> kept_;
};

}  // namespace

std::unique_ptr<Scorer> function_scorer(const Context& context, const ScoreFunction& function,
                                        const Graph& graph, Span horizon, std::span<const Pair> new_links) {
  return std::make_unique<FunctionScorer>(context, function, graph, horizon, new_links);
}

}  // namespace forelink
