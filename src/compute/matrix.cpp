#include "compute/matrix.h"

#include <cmath>
#include <numeric>

namespace forelink {

SparsityPattern transpose(const SparsityPattern& pattern, std::size_t columns,
                          std::vector<std::size_t>* sources) {
  SparsityPattern result{FlatArray<std::size_t>(columns + 1),
                         FlatArray<std::uint32_t>(pattern.columns.size())};
  for (const auto column : pattern.columns) ++result.starts[column + 1];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  if (sources != nullptr) sources->resize(pattern.columns.size());
  auto next = result.starts;
  for (std::size_t i = 0; i < pattern.rows(); ++i) {
    for (auto entry = pattern.starts[i]; entry < pattern.starts[i + 1]; ++entry) {
      const auto place = next[pattern.columns[entry]]++;
      result.columns[place] = static_cast<std::uint32_t>(i);
      if (sources != nullptr) (*sources)[place] = entry;
    }
  }
  return result;
}

SparseMatrix transpose(const SparseMatrix& matrix) {
  std::vector<std::size_t> sources;
  SparseMatrix result{transpose(matrix.pattern, matrix.columns, &sources), matrix.pattern.rows(), {}};
  result.values.reserve(sources.size());
  for (const auto source : sources) result.values.push_back(matrix.values[source]);
  return result;
}

Matrix transpose(MatrixView matrix) {
  Matrix result(matrix.columns, matrix.rows);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    for (std::size_t j = 0; j < matrix.columns; ++j) result(j, i) = matrix(i, j);
  }
  return result;
}

void normalize_rows(SparseMatrix& matrix) {
  const auto& starts = matrix.pattern.starts;
  for (std::size_t i = 0; i < matrix.pattern.rows(); ++i) {
    const auto row = std::span(matrix.values).subspan(starts[i], starts[i + 1] - starts[i]);
    const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
    if (length == 0) continue;
    for (float& value : row) value = static_cast<float>(value / length);
  }
}

}  // namespace forelink
