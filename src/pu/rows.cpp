#include "pu/rows.h"

#include <algorithm>

#include "compute/dense.h"

namespace forelink {
namespace {

void multiply_rows(const Matrix& matrix, std::span<const float> weights, std::span<float> scores) {
  for (std::size_t i = 0; i < matrix.rows(); ++i) scores[i] = dot(matrix.row(i), weights);
}

void add_scaled_rows(const Matrix& matrix, std::span<const float> factors, std::span<float> sums) {
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    if (factors[i] != 0) add_scaled(matrix.row(i), factors[i], sums);
  }
}

class DenseRows : public Rows {
 public:
  explicit DenseRows(Matrix matrix) : matrix_(std::move(matrix)) {}

  [[nodiscard]] std::size_t count() const override { return matrix_.rows(); }
  [[nodiscard]] std::size_t columns() const override { return matrix_.columns(); }
  void multiply(std::span<const float> weights, std::span<float> scores) const override {
    multiply_rows(matrix_, weights, scores);
  }
  void add_rows(std::span<const float> factors, std::span<float> sums) const override {
    add_scaled_rows(matrix_, factors, sums);
  }
  void copy_row(std::size_t i, std::span<float> out) const override {
    std::ranges::copy(matrix_.row(i), out.begin());
  }

 private:
  Matrix matrix_;
};

class SparseRows : public Rows {
 public:
  explicit SparseRows(const SparseMatrix* matrix) : matrix_(matrix) {}
  explicit SparseRows(SparseMatrix matrix)
      : owned_(std::make_unique<SparseMatrix>(std::move(matrix))), matrix_(owned_.get()) {}

  [[nodiscard]] std::size_t count() const override { return matrix_->pattern.rows(); }
  [[nodiscard]] std::size_t columns() const override { return matrix_->columns; }

  void multiply(std::span<const float> weights, std::span<float> scores) const override {
    for (std::size_t i = 0; i < count(); ++i) {
      const auto places = matrix_->pattern.row(i);
      const auto values = values_of(i);
      // Four sums, so that no addition waits for the one before.
      std::array<float, 4> sums{};
      std::size_t k = 0;
      for (; k + sums.size() <= places.size(); k += sums.size()) {
        for (std::size_t n = 0; n < sums.size(); ++n) sums[n] += values[k + n] * weights[places[k + n]];
      }
      for (; k < places.size(); ++k) sums[0] += values[k] * weights[places[k]];
      scores[i] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
  }

  void add_rows(std::span<const float> factors, std::span<float> sums) const override {
    for (std::size_t i = 0; i < count(); ++i) {
      if (factors[i] != 0) add_row(i, factors[i], sums);
    }
  }

  void copy_row(std::size_t i, std::span<float> out) const override {
    std::ranges::fill(out, 0.0F);
    add_row(i, 1, out);
  }

  [[nodiscard]] std::unique_ptr<Rows> subset(std::span<const std::size_t> chosen) const override {
    SparseMatrix part{{}, columns(), {}};
    for (const std::size_t i : chosen) {
      std::ranges::copy(matrix_->pattern.row(i), std::back_inserter(part.pattern.columns));
      std::ranges::copy(values_of(i), std::back_inserter(part.values));
      part.pattern.end_row();
    }
    return sparse_rows(std::move(part));
  }

 private:
  [[nodiscard]] std::span<const float> values_of(std::size_t i) const {
    return std::span(matrix_->values).subspan(matrix_->pattern.starts[i], matrix_->pattern.row(i).size());
  }

  void add_row(std::size_t i, float factor, std::span<float> sums) const {
    const auto places = matrix_->pattern.row(i);
    const auto values = values_of(i);
    for (std::size_t k = 0; k < places.size(); ++k) sums[places[k]] += factor * values[k];
  }

  std::unique_ptr<SparseMatrix> owned_;
  const SparseMatrix* matrix_;
};

class PairRows : public Rows {
 public:
  PairRows(const Matrix& vectors, std::vector<Pair> pairs) : vectors_(&vectors), pairs_(std::move(pairs)) {}

  [[nodiscard]] std::size_t count() const override { return pairs_.size(); }
  [[nodiscard]] std::size_t columns() const override { return vectors_->columns(); }

  void multiply(std::span<const float> weights, std::span<float> scores) const override {
    std::vector<float> of_terms(vectors_->rows());
    multiply_rows(*vectors_, weights, of_terms);
    std::ranges::transform(pairs_, scores.begin(),
                           [&](Pair pair) { return of_terms[pair.a] + of_terms[pair.b]; });
  }

  void add_rows(std::span<const float> factors, std::span<float> sums) const override {
    std::vector<float> of_terms(vectors_->rows());
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      of_terms[pairs_[i].a] += factors[i];
      of_terms[pairs_[i].b] += factors[i];
    }
    add_scaled_rows(*vectors_, of_terms, sums);
  }

  void copy_row(std::size_t i, std::span<float> out) const override {
    std::ranges::transform(vectors_->row(pairs_[i].a), vectors_->row(pairs_[i].b), out.begin(), std::plus());
  }

 private:
  const Matrix* vectors_;
  std::vector<Pair> pairs_;
};

}  // namespace

std::unique_ptr<Rows> Rows::subset(std::span<const std::size_t> chosen) const {
  Matrix matrix(chosen.size(), columns());
  for (std::size_t k = 0; k < chosen.size(); ++k) copy_row(chosen[k], matrix.row(k));
  return dense_rows(std::move(matrix));
}

std::unique_ptr<Rows> dense_rows(Matrix matrix) {
  return std::make_unique<DenseRows>(std::move(matrix));
}

std::unique_ptr<Rows> sparse_rows(SparseMatrix matrix) {
  return std::make_unique<SparseRows>(std::move(matrix));
}

std::unique_ptr<Rows> sparse_view(const SparseMatrix& matrix) {
  return std::make_unique<SparseRows>(&matrix);
}

std::unique_ptr<Rows> rows_of_scores(std::span<const float> scores) {
  Matrix matrix(scores.size(), 1);
  std::ranges::copy(scores, matrix.values().begin());
  return dense_rows(std::move(matrix));
}

std::unique_ptr<Rows> pair_rows(const Matrix& vectors, std::vector<Pair> pairs) {
  return std::make_unique<PairRows>(vectors, std::move(pairs));
}

}  // namespace forelink
