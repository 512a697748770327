#pragma once

#include <array>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "forelink/explain.h"
#include "graph/graph.h"

namespace forelink {

/// Pairs are scored a tile at a time. A tile is a block of 16 terms against 6 consecutive terms.
inline constexpr std::size_t kBlockRows = 16;
inline constexpr std::size_t kTileColumns = 6;
inline constexpr std::size_t kTilePairs = kBlockRows * kTileColumns;

/// Holds one value for each pair of a tile, at [column * kBlockRows + row].
struct alignas(64) TileValues : std::array<float, kTilePairs> {};

/// Scores one block of rows against the columns, a tile at a time, on one thread.
class BlockScorer {
 public:
  virtual ~BlockScorer() = default;

  /// Takes up to `kBlockRows` terms. Only columns from `first_column` on will be asked for.
  virtual void start(std::span<const TermId> rows, TermId first_column) = 0;
  /// Places beyond the last row or column may hold anything.
  virtual void score(TermId column, TileValues& scores) = 0;
  /// A much cheaper score for pruning, never negative, which orders pairs nearly as `score` does.
  virtual void rough_score(TermId /*column*/, TileValues& values) { values.fill(0); }
  /// The rough score that orders the tiles of a guided search. It may draw on more, at a little more cost.
  virtual void guiding_score(TermId column, TileValues& values) { rough_score(column, values); }
};

struct ScoredPair {
  float score = 0;
  Pair pair;
};
struct TopSearch;

/// Scores all the pairs of a graph. This is the part of a `Scorer` that a model hands to its engine.
class TileScorer {
 public:
  virtual ~TileScorer() = default;

  [[nodiscard]] virtual std::unique_ptr<BlockScorer> make_block() const = 0;
  /// The best candidates, in order. By default each thread sweeps its tiles into a heap.
  [[nodiscard]] virtual std::vector<ScoredPair> top_pairs(const Context& context, const Graph& graph,
                                                          const TopSearch& search) const;
};

/// A model that encodes each term alone can also score a term that has no links.
class InductiveScorer {
 public:
  virtual ~InductiveScorer() = default;

  /// Adds terms that have no links, numbered after the known ones, for use here and in `score_pairs`.
  /// Returns false for each term in whose text the model knows no word.
  virtual std::vector<bool> place_terms(const Context& context, std::span<const Term> terms) = 0;
  /// The output of a classifier that was trained to say yes above zero, before calibration. A model that was
  /// trained for probabilities returns those of `score_pairs`.
  [[nodiscard]] virtual std::vector<float> decisions(const Context& context,
                                                     std::span<const Pair> pairs) const = 0;
  /// Returns the classifier's input for each pair, as a row.
  [[nodiscard]] virtual Matrix embed(const Context& context, std::span<const Pair> pairs) const = 0;
};

/// A model or a baseline on one graph. A higher score means a likelier link; a model's score is the logit
/// of its probability. A pair's score does not depend on which other pairs are in its tile.
class Scorer : public TileScorer {
 public:
  using NamedVectors = std::vector<std::pair<std::string_view, const Matrix*>>;

  /// Returns each pair's score, exactly as `sweep_pairs` gives it.
  [[nodiscard]] virtual std::vector<float> score_pairs(const Context& context,
                                                       std::span<const Pair> pairs) const;
  /// Splits a candidate's score among the kinds of evidence, if the model can.
  [[nodiscard]] virtual std::vector<Driver> drivers(Pair /*pair*/) const { return {}; }
  [[nodiscard]] virtual bool has_rough_score() const { return false; }
  /// Returns the model's term vectors, with the most informative set first.
  [[nodiscard]] virtual NamedVectors embeddings() const { return {}; }
  /// Returns null if the model cannot score a term without links.
  virtual InductiveScorer* inductive() { return nullptr; }
  /// Whether all pairs take minutes rather than seconds. Each pair then costs the same.
  [[nodiscard]] virtual bool is_costly() const { return false; }
};

double probability_of(float logit);

/// The score of a place in a tile that is a link, a repeat of another place, or no pair at all.
inline constexpr float kNoCandidate = -std::numeric_limits<float>::infinity();

struct ScoredTile {
  std::span<const TermId> rows;
  TermId column = 0;
  TileValues scores{};

  [[nodiscard]] Pair pair_at(std::size_t place) const {
    return {rows[place % kBlockRows], column + static_cast<TermId>(place / kBlockRows)};
  }
};

using TileVisitor = std::function<void(const ScoredTile& tile, std::size_t worker)>;

/// Scores every candidate (a, b) with a among `rows`, which ascend, and a < b. The visitor runs on all
/// threads at once. A tile is skipped if all its candidates' rough scores are below `prune_below`.
void sweep_pairs(const Context& context, const std::string& step, const Graph& graph,
                 const TileScorer& scorer, std::span<const TermId> rows, const TileVisitor& visit,
                 float prune_below = 0);

std::vector<float> rough_scores(const Context& context, const Scorer& scorer, std::span<const Pair> pairs);
/// Scores each of `terms`, which ascend, against every term of the graph, and returns a row for each.
Matrix score_rows(const Context& context, const Graph& graph, const Scorer& scorer,
                  std::span<const TermId> terms);

}  // namespace forelink
