#include "forecast/targets/link_scores.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/message.h"
#include "base/parallel.h"
#include "base/text.h"
#include "forecast/guided_search.h"
#include "forecast/pruning.h"

namespace forelink {
namespace {

constexpr std::uint64_t kMostExactPairs = 1'000'000'000;
/// A sample is densest among the best-linked terms. Its tile at column j stands for 1 + j / 384 tiles.
constexpr TermId kColumnsPerStride = 384;

ScoredBlock block_of(const ScoredTile& tile, std::span<const TermId> terms, std::size_t weight = 1) {
  return {tile.rows, terms.subspan(tile.column, std::min(kTileColumns, terms.size() - tile.column)),
          tile.scores.data(), kBlockRows, weight};
}

}  // namespace

void announce_if_slow(const Context& context, const Graph& graph, const Scorer& scorer, std::uint64_t pairs,
                      const Message& advice) {
  constexpr TermId kTimedPairs = 8192;
  constexpr double kLongSeconds = 15;
  if (!scorer.is_costly() || pairs < kTimedPairs) return;
  std::vector<Pair> sample;
  for (TermId k = 0; k < kTimedPairs; ++k)
    sample.push_back(
        {static_cast<TermId>(k % kBlockRows), static_cast<TermId>((k / kBlockRows) % graph.size())});
  const auto started = std::chrono::steady_clock::now();
  const auto timed = static_cast<double>(scorer.score_pairs(context, sample).size());
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count() *
                         static_cast<double>(pairs) / timed;
  if (seconds < kLongSeconds) return;
  const std::string time =
      seconds < 90 ? fmt::format("{:.0f} seconds", seconds) : fmt::format("{:.0f} minutes", seconds / 60);
  context.note(
      message("Scoring {} with this model will take about {}. {}", counted(pairs, "pair"), time, advice));
}

Scorer* LinkScores::scorer(const Context& context) const {
  return scorer_
      .made_by([&] {
        auto made = make_(context);
        if (made) make_ = nullptr;
        return made;
      })
      .get();
}

bool LinkScores::is_guided(const Context& context) const {
  return is_guided_by_default(context, target().graph(), *scorer(context));
}

bool LinkScores::prunes(const Context& context, std::optional<bool> asked) const {
  return scorer(context)->has_rough_score() &&
         asked.value_or(is_guided(context) || target().graph().candidate_count() > kMostExactPairs);
}

void LinkScores::sweep(const Context& context, const std::string& step, std::span<const TermId> rows,
                       const Visitor& visit) const {
  const auto terms = target().first_terms();
  sweep_pairs(context, step, target().graph(), *scorer(context), rows,
              [&](const ScoredTile& tile, std::size_t worker) { visit(block_of(tile, terms), worker); });
}

void LinkScores::sample(const Context& context, std::span<const TermId> rows, const Visitor& visit) const {
  const Graph& graph = target().graph();
  const Scorer& tiles = *scorer(context);
  const auto terms = target().first_terms();
  std::vector<std::unique_ptr<BlockScorer>> blocks(worker_count(context));
  parallel_blocks(
      context, rows.size(), kBlockRows, [&](std::size_t begin, std::size_t end, std::size_t worker) {
        if (!blocks[worker]) blocks[worker] = tiles.make_block();
        ScoredTile tile{rows.subspan(begin, end - begin), rows[begin]};
        blocks[worker]->start(tile.rows, tile.column);
        while (tile.column < graph.size()) {
          const TermId stride = 1 + (tile.column / kColumnsPerStride);
          blocks[worker]->score(tile.column, tile.scores);
          for (std::size_t place = 0; place < kTilePairs; ++place) {
            if (place % kBlockRows >= tile.rows.size()) continue;
            if (const auto [a, b] = tile.pair_at(place); a >= b || b >= graph.size() || graph.link(b, a))
              tile.scores[place] = kNoCandidate;
          }
          visit(block_of(tile, terms, stride), worker);
          tile.column += stride * static_cast<TermId>(kTileColumns);
        }
      });
}

std::vector<Partners> LinkScores::find_partners(const Context& context, std::span<const TermId> terms) const {
  std::vector<Partners> found;
  found.push_back({{terms.begin(), terms.end()},
                   target().first_terms(),
                   score_rows(context, target().graph(), *scorer(context), terms)});
  return found;
}

Message LinkScores::describe_pruning(const Context& context, std::optional<bool> asked,
                                     std::size_t /*rows*/) const {
  if (asked || !prunes(context, asked) || is_guided(context)) return {};
  return message("With over a billion pairs, the least promising are skipped.[ <exact> scores all.|]");
}

void LinkScores::announce(const Context& context, const PairSearch& search,
                          std::span<const TermId> rows) const {
  const Scorer& tiles = *scorer(context);
  if (search.prune.value_or(false) && tiles.is_costly())
    throw UsageError(message(
        "this model cannot tell which pairs to pass over. Use <shortlist 100000> in place of <prune>."));
  std::uint64_t pairs = 0;
  for (const TermId row : rows) pairs += target().size() - row - 1;
  announce_if_slow(context, target().graph(), tiles, pairs,
                   message("To re-rank only the likeliest, in seconds, stop it and add <shortlist 100000>."));
}

std::vector<ScoredPair> LinkScores::find_best(const Context& context, const PairSearch& search,
                                              std::vector<TermId> rows) const {
  const Graph& graph = target().graph();
  const Scorer& tiles = *scorer(context);
  const Shard shard = search.shard;
  const bool prune = prunes(context, search.prune);
  if (!prune && !search.after && shard.count == 1) announce(context, search, rows);
  TopSearch top = top_search(search, rows);
  if (prune && context.device == Device::kCpu && !tiles.is_costly()) {
    // Where a guided search stops depends on all that it has found, so each shard runs the whole of it.
    auto pairs = guided_top_pairs(context, graph, tiles, top,
                                  [&](TermId term) { return search.filter->is_named(term); });
    std::erase_if(pairs,
                  [&](const ScoredPair& each) { return each.pair.a % shard.count != shard.number - 1; });
    return pairs;
  }
  if (prune) top.prune_below = pruning_threshold(context, graph, tiles, top);
  const auto own = rows_of_shard(rows, shard);
  top.rows = own;
  return tiles.top_pairs(context, graph, top);
}

}  // namespace forelink
