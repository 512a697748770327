#pragma once

#include <memory>
#include <span>
#include <vector>

#include "compute/matrix.h"

namespace forelink {

/// For each row, 1 if it is labeled and 0 if it is not.
using Labels = std::span<const std::uint8_t>;

/// The examples that a learner or an estimator reads, whatever their storage. Each call runs on one thread.
class Rows {
 public:
  virtual ~Rows() = default;

  [[nodiscard]] virtual std::size_t count() const = 0;
  [[nodiscard]] virtual std::size_t columns() const = 0;

  /// scores = X weights.
  virtual void multiply(std::span<const float> weights, std::span<float> scores) const = 0;
  /// sums += X' factors.
  virtual void add_rows(std::span<const float> factors, std::span<float> sums) const = 0;

  virtual void copy_row(std::size_t i, std::span<float> out) const = 0;
  /// Copies the chosen rows. The copy is dense unless the rows are sparse.
  [[nodiscard]] virtual std::unique_ptr<Rows> subset(std::span<const std::size_t> chosen) const;
};

std::unique_ptr<Rows> dense_rows(Matrix matrix);
std::unique_ptr<Rows> sparse_rows(SparseMatrix matrix);
/// Reads the matrix in place, so it must outlive the result.
std::unique_ptr<Rows> sparse_view(const SparseMatrix& matrix);
std::unique_ptr<Rows> rows_of_scores(std::span<const float> scores);

/// Each pair's row is the sum of its terms' vectors. For a linear model, that equals concatenating the
/// vectors in both orders. The rows are never built, and the vectors must outlive the result.
std::unique_ptr<Rows> pair_rows(const Matrix& vectors, std::vector<Pair> pairs);

}  // namespace forelink
