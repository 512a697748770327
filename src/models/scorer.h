#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <optional>
#include "compute/walks.h"
#include "forelink/explain.h"
#include "graph/graph.h"

namespace forelink {

/// Scores one block of rows against the columns, a tile at a time, on one thread.
class BlockScorer {
 public:
  virtual ~BlockScorer() = default;

  /// Takes up to `kBlockRows` terms. Only columns from `first_column` on will be asked for.
  virtual void start(std::span<const TermId> rows, TermId first_column) = 0;
  /// Places beyond the last row or column may hold anything.
  virtual void score(TermId column, TileValues& scores) = 0;
  /// A far cheaper guess at the same order, of zero or more, if the scorer has one.
  virtual void promise(TermId /*column*/, TileValues& values) { values.fill(0); }
};

/// What a model can do that encodes each term alone, and so needs no links to score one.
class InductiveScorer {
 public:
  virtual ~InductiveScorer() = default;

  /// Adds terms that have no links, numbered on from those it has. They can then be in the pairs given to
  /// this class and to `score_pairs`. False for a term in whose text the model knows no word.
  virtual std::vector<bool> place_terms(const Context& context, std::span<const Term> terms) = 0;
  /// The classifier's own output, before calibration. Above zero it says yes.
  [[nodiscard]] virtual std::vector<float> decisions(const Context& context,
                                                     std::span<const Pair> pairs) const = 0;
  /// A row for each pair: what the classifier reads.
  [[nodiscard]] virtual Matrix embed(const Context& context, std::span<const Pair> pairs) const = 0;
};

/// A model or a baseline on one graph. A higher score means a likelier link; a model's score is the logit
/// of its probability. A pair's score does not depend on which other pairs are in its tile.
class Scorer {
 public:
  virtual ~Scorer() = default;

  using NamedVectors = std::vector<std::pair<std::string_view, const Matrix*>>;

  [[nodiscard]] virtual std::unique_ptr<BlockScorer> make_block() const = 0;
  /// The score of each pair, exactly as `sweep_pairs` gives it.
  [[nodiscard]] virtual std::vector<float> score_pairs(const Context& context,
                                                       std::span<const Pair> pairs) const;
  /// What its score of a candidate owes to each kind of evidence, if it can tell.
  [[nodiscard]] virtual std::vector<Driver> drivers(Pair /*pair*/) const { return {}; }
  /// How many papers with two terms or more its probabilities assume for the window, if it has a view.
  [[nodiscard]] virtual std::optional<std::size_t> expected_papers() const { return std::nullopt; }
  [[nodiscard]] virtual bool has_promise() const { return false; }
  /// Its vectors of the terms, the most telling first.
  [[nodiscard]] virtual NamedVectors embeddings() const { return {}; }
  /// Null if it cannot score a term without links.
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
/// threads at once. A tile in which no candidate has `least_promise` is passed over.
void sweep_pairs(const Context& context, const std::string& step, const Graph& graph, const Scorer& scorer,
                 std::span<const TermId> rows, const TileVisitor& visit, float least_promise = 0);

std::vector<float> promise_of_pairs(const Context& context, const Scorer& scorer,
                                    std::span<const Pair> pairs);
/// A row for each of these terms, which ascend, with its score beside every term of the graph.
Matrix score_rows(const Context& context, const Graph& graph, const Scorer& scorer,
                  std::span<const TermId> terms);

}  // namespace forelink
