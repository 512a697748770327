#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/packer.h"

namespace forelink {

using Floats = FlatArray<float>;

/// Two rows of a matrix; in a graph, two terms.
struct Pair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;

  [[nodiscard]] Pair sorted() const { return a <= b ? *this : Pair{b, a}; }
  friend auto operator<=>(const Pair&, const Pair&) = default;
};

/// A read-only matrix with any strides, so that a transpose costs nothing.
struct MatrixView {
  const float* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t row_stride = 0;
  std::size_t column_stride = 1;

  float operator()(std::size_t i, std::size_t j) const {
    return data[(i * row_stride) + (j * column_stride)];
  }
  [[nodiscard]] MatrixView transposed() const { return {data, columns, rows, column_stride, row_stride}; }
  [[nodiscard]] MatrixView slice(std::size_t begin, std::size_t end) const {
    return {data + (begin * row_stride), end - begin, columns, row_stride, column_stride};
  }
};

/// A dense row-major matrix, which starts as zeros.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  float& operator()(std::size_t i, std::size_t j) { return values_[(i * columns_) + j]; }
  float operator()(std::size_t i, std::size_t j) const { return values_[(i * columns_) + j]; }
  std::span<float> row(std::size_t i) { return values().subspan(i * columns_, columns_); }
  [[nodiscard]] std::span<const float> row(std::size_t i) const {
    return values().subspan(i * columns_, columns_);
  }
  std::span<float> values() { return values_; }
  [[nodiscard]] std::span<const float> values() const { return values_; }
  [[nodiscard]] MatrixView view() const { return {values_.data(), rows_, columns_, columns_, 1}; }

  friend bool operator==(const Matrix&, const Matrix&) = default;
  friend void pack(Packer& packer, Matrix& matrix) {
    packer(matrix.rows_, matrix.columns_);
    packer.array(matrix.values_, matrix.rows_ * matrix.columns_);
  }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  Floats values_;
};

/// Where the entries of a sparse matrix are (CSR). Each row's columns ascend.
struct SparsityPattern {
  FlatArray<std::size_t> starts{0};
  FlatArray<std::uint32_t> columns;

  [[nodiscard]] std::size_t rows() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> row(std::size_t i) const {
    return std::span(columns).subspan(starts[i], starts[i + 1] - starts[i]);
  }
  /// Closes the row whose columns were just appended.
  void end_row() { starts.push_back(columns.size()); }
};
FORELINK_PACK(SparsityPattern, starts, columns)

struct SparseMatrix {
  SparsityPattern pattern;
  std::size_t columns = 0;
  Floats values;
};
FORELINK_PACK(SparseMatrix, pattern, columns, values)

/// Transposes a pattern. `sources`, if given, receives the index that each entry came from.
SparsityPattern transpose(const SparsityPattern& pattern, std::size_t columns,
                          std::vector<std::size_t>* sources = nullptr);
SparseMatrix transpose(const SparseMatrix& matrix);
Matrix transpose(MatrixView matrix);

/// Scales each row to length 1; rows of zeros stay.
void normalize_rows(SparseMatrix& matrix);

}  // namespace forelink
