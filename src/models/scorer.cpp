#include "models/scorer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "base/progress.h"

namespace forelink {
namespace {

/// Calls `work(block scorer, begin, end, worker)` in parallel for each block of `rows` rows. A thread's block
/// scorer can be large, so it is made only when the thread first needs it.
template <typename Work>
void for_each_block(const Context& context, const TileScorer& scorer, std::size_t rows, Work work) {
  std::vector<std::unique_ptr<BlockScorer>> blocks(worker_count(context));
  parallel_blocks(context, rows, kBlockRows, [&](std::size_t begin, std::size_t end, std::size_t worker) {
    if (!blocks[worker]) blocks[worker] = scorer.make_block();
    work(*blocks[worker], begin, end, worker);
  });
}

void sweep_block(const Graph& graph, BlockScorer& block, std::span<const TermId> rows, bool upper_triangle,
                 std::size_t worker, const TileVisitor& visit, float prune_below = 0) {
  const TermId first = upper_triangle ? rows[0] : 0;
  block.start(rows, first);
  // The links of each row that the tiles have yet to reach.
  std::array<std::span<const TermId>, kBlockRows> ahead;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const auto links = graph.links().row(rows[r]);
    ahead[r] = {std::ranges::lower_bound(links, first), links.end()};
  }
  ScoredTile tile{rows};
  const auto strike_out = [&] {
    const std::size_t end = tile.column + kTileColumns;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      for (auto& links = ahead[r]; !links.empty() && links[0] < tile.column;) links = links.subspan(1);
      for (auto links = ahead[r]; !links.empty() && links[0] < end; links = links.subspan(1))
        tile.scores[((links[0] - tile.column) * kBlockRows) + r] = kNoCandidate;
    }
    if (rows.size() == kBlockRows && tile.column > rows.back() && end <= graph.size()) return;
    for (std::size_t place = 0; place < kTilePairs; ++place) {
      const bool has_row = place % kBlockRows < rows.size();
      const auto [a, b] = has_row ? tile.pair_at(place) : Pair{};
      if (b == a || b >= graph.size() || (upper_triangle && b < a)) tile.scores[place] = kNoCandidate;
    }
  };
  const auto is_worth_scoring = [&] {
    int count = 0;
    for (const float rough : tile.scores) count += rough >= prune_below ? 1 : 0;
    return count > 0;
  };
  for (tile.column = first; tile.column < graph.size(); tile.column += kTileColumns) {
    if (prune_below > 0) {
      block.rough_score(tile.column, tile.scores);
      if (!is_worth_scoring()) continue;
      strike_out();
      if (!is_worth_scoring()) continue;
    }
    block.score(tile.column, tile.scores);
    strike_out();
    visit(tile, worker);
  }
}

/// Returns each pair's value in the tiles that `read` fills.
std::vector<float> read_pairs(const Context& context, const Scorer& scorer, std::span<const Pair> pairs,
                              void (BlockScorer::*read)(TermId, TileValues&)) {
  const auto ordered = [&](std::size_t k) { return pairs[k].sorted(); };
  std::vector<std::size_t> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, ordered);
  std::vector<TermId> rows;
  std::vector<std::size_t> row_starts;
  for (std::size_t k = 0; k < order.size(); ++k) {
    if (!rows.empty() && rows.back() == ordered(order[k]).a) continue;
    rows.push_back(ordered(order[k]).a);
    row_starts.push_back(k);
  }
  row_starts.push_back(order.size());

  std::vector<float> scores(pairs.size());
  for_each_block(context, scorer, rows.size(), [&](BlockScorer& block, auto begin, auto end, auto) {
    const auto block_rows = std::span(rows).subspan(begin, end - begin);
    const auto wanted = std::span(order).subspan(row_starts[begin], row_starts[end] - row_starts[begin]);
    std::ranges::sort(wanted, {}, [&](std::size_t k) { return ordered(k).b; });
    block.start(block_rows, ordered(wanted[0]).b);
    TileValues tile{};
    std::optional<TermId> column;
    for (const std::size_t k : wanted) {
      const auto [a, b] = ordered(k);
      if (!column || b >= *column + kTileColumns) (block.*read)(column.emplace(b), tile);
      const auto row = static_cast<std::size_t>(std::ranges::find(block_rows, a) - block_rows.begin());
      scores[k] = tile[((b - *column) * kBlockRows) + row];
    }
  });
  return scores;
}

}  // namespace

double probability_of(float logit) {
  return 1 / (1 + static_cast<double>(std::exp(-logit)));
}

void sweep_pairs(const Context& context, const std::string& step, const Graph& graph,
                 const TileScorer& scorer, std::span<const TermId> rows, const TileVisitor& visit,
                 float prune_below) {
  const auto work_in = [&](std::span<const TermId> some) {
    return (some.size() * graph.size()) - std::accumulate(some.begin(), some.end(), std::uint64_t{0});
  };
  Progress progress(context, step, work_in(rows));
  for_each_block(context, scorer, rows.size(), [&](BlockScorer& block, auto begin, auto end, auto worker) {
    const auto block_rows = rows.subspan(begin, end - begin);
    sweep_block(graph, block, block_rows, true, worker, visit, prune_below);
    progress.advance(work_in(block_rows));
  });
}

Matrix score_rows(const Context& context, const Graph& graph, const Scorer& scorer,
                  std::span<const TermId> terms) {
  Matrix scores(terms.size(), graph.size());
  for_each_block(context, scorer, terms.size(), [&](BlockScorer& block, auto begin, auto end, auto worker) {
    const auto copy_tile = [&](const ScoredTile& tile, std::size_t) {
      for (std::size_t c = 0; c < std::min<std::size_t>(kTileColumns, graph.size() - tile.column); ++c) {
        for (auto row = begin; row < end; ++row)
          scores(row, tile.column + c) = tile.scores[(c * kBlockRows) + row - begin];
      }
    };
    sweep_block(graph, block, terms.subspan(begin, end - begin), false, worker, copy_tile);
  });
  return scores;
}

std::vector<float> Scorer::score_pairs(const Context& context, std::span<const Pair> pairs) const {
  return read_pairs(context, *this, pairs, &BlockScorer::score);
}

std::vector<float> rough_scores(const Context& context, const Scorer& scorer, std::span<const Pair> pairs) {
  return read_pairs(context, scorer, pairs, &BlockScorer::rough_score);
}

}  // namespace forelink
