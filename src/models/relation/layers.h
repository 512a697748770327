#pragma once

#include <memory>
#include <span>
#include <vector>

#include "graph/weights.h"
#include "models/relation/statement_graph.h"

// The sparse matrices that the model of a relation multiplies. Each shows the evidence as of a date, the
// origin.

namespace forelink {

/// A sparse matrix with its transpose, so that a product can be followed from either end.
class Factor {
 public:
  Factor() = default;
  explicit Factor(SparseMatrix matrix);

  [[nodiscard]] const SparseMatrix& matrix() const { return *matrix_; }
  [[nodiscard]] Factor transposed() const;
  friend void pack(Packer& packer, Factor& factor) { packer(factor.matrix_, factor.transpose_); }

 private:
  std::shared_ptr<const SparseMatrix> matrix_;
  std::shared_ptr<const SparseMatrix> transpose_;
};

/// What a statement or a paper of each month weighs, seen from an origin. Later months weigh nothing.
class Fading {
 public:
  /// The half-life is in horizons.
  Fading(Month origin, Span horizon, double half_life);
  float operator()(Month month) const {
    return month > origin_ ? 0
                           : by_age_[std::min(static_cast<std::size_t>(origin_ - month), by_age_.size() - 1)];
  }

 private:
  Month origin_;
  std::vector<float> by_age_;
};

/// Subjects by objects: the sum of the faded weights of one layer's statements.
SparseMatrix layer_weights(const StatementGraph& statements, std::size_t layer, const Fading& fading);

/// The graph's co-mentions. A paper with k terms adds its fading / (k - 1) to each of its links.
class CoMentions {
 public:
  CoMentions(const Context& context, const Graph& graph, const Fading& fading);

  /// Returns sqrt(W) / sqrt(s_i s_j) from one side's terms to the other's, to its own, or without `to` to all
  /// the graph's. s is the row sums of sqrt(W).
  [[nodiscard]] SparseMatrix between(const StatementGraph& statements, Side from,
                                     std::optional<Side> to) const;
  [[nodiscard]] float strength(TermId term) const { return strengths_[term]; }

 private:
  const SparsityPattern* links_;
  std::vector<float> roots_;
  std::vector<float> strengths_;
};

/// The sums of the rows, and those of the columns.
BySide<std::vector<float>> margins(const SparseMatrix& matrix);
/// Replaces each value by its square root.
SparseMatrix roots_of(SparseMatrix matrix);
/// Divides each value by (its row's sum)^row_power and (its column's sum)^column_power.
SparseMatrix normalized(SparseMatrix matrix, float row_power, float column_power);
/// Keeps each row's largest values: equally many for all, so that about `most` remain, but at least three.
SparseMatrix strongest(SparseMatrix matrix, std::size_t most);

/// For each row of `profiles`, the shares of the `count` others that are most like it, by their squared
/// cosines.
SparseMatrix alike_rows(const Context& context, SparseMatrix profiles, std::size_t count);

}  // namespace forelink
