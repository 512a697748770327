#include "compute/nearest.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "compute/dense.h"

namespace forelink {
namespace {

constexpr std::size_t kQueriesPerTask = 48;
constexpr std::size_t kPanelColumns = 128;

/// One row of the result, kept in order. Of two equal products the lower row number wins.
class Nearest {
 public:
  explicit Nearest(std::span<float> row)
      : numbers_(row.first(row.size() / 2)), products_(row.last(row.size() / 2)) {}

  [[nodiscard]] float least() const { return products_.back(); }

  void offer(std::size_t row, float product) {
    const auto number = static_cast<float>(row);
    std::size_t place = products_.size();
    for (; place > 0; --place) {
      const float other = products_[place - 1];
      if (product < other || (product == other && number >= numbers_[place - 1])) break;
      if (place == products_.size()) continue;
      products_[place] = other;
      numbers_[place] = numbers_[place - 1];
    }
    if (place == products_.size()) return;
    products_[place] = product;
    numbers_[place] = number;
  }

 private:
  std::span<float> numbers_;
  std::span<float> products_;
};

void offer_products(std::span<const float> products, std::size_t first, std::size_t own, Nearest nearest) {
  for (std::size_t k = 0; k < products.size(); ++k) {
    k += first_above(products.subspan(k), nearest.least());
    if (k < products.size() && first + k != own) nearest.offer(first + k, products[k]);
  }
}

}  // namespace

Matrix nearest_rows(const Context& context, const Matrix& vectors, std::size_t count, std::size_t among) {
  Matrix result(vectors.rows(), 2 * count);
  if (vectors.columns() == 0) return result;
  among = std::min(among, vectors.rows());
  std::vector<Matrix> panels(blocks_in(among, kPanelColumns), Matrix(vectors.columns(), kPanelColumns));
  for (std::size_t i = 0; i < among; ++i) {
    for (std::size_t k = 0; k < vectors.columns(); ++k)
      panels[i / kPanelColumns](k, i % kPanelColumns) = vectors(i, k);
  }
  parallel_blocks(
      context, vectors.rows(), kQueriesPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
        Matrix products(end - begin, kPanelColumns);
        for (std::size_t panel = 0; panel < panels.size(); ++panel) {
          multiply(vectors.view().slice(begin, end), panels[panel].view(), products.values());
          for (auto i = begin; i < end; ++i)
            offer_products(products.row(i - begin), panel * kPanelColumns, i, Nearest(result.row(i)));
        }
      });
  return result;
}

Matrix nearest_rows(const Context& context, const SparseMatrix& vectors, std::size_t count,
                    std::size_t most_rows) {
  const SparsityPattern& rows = vectors.pattern;
  const SparseMatrix transposed = transpose(vectors);
  const SparsityPattern& columns = transposed.pattern;
  Matrix result(rows.rows(), 2 * count);
  Matrix sums(worker_count(context), rows.rows());
  parallel_blocks(context, rows.rows(), kQueriesPerTask,
                  [&](std::size_t begin, std::size_t end, std::size_t worker) {
                    const auto sum = sums.row(worker);
                    const auto visit = [&](std::size_t i, auto each) {
                      for (auto entry = rows.starts[i]; entry < rows.starts[i + 1]; ++entry) {
                        const std::size_t column = rows.columns[entry];
                        if (columns.row(column).size() > most_rows) continue;
                        for (auto other = columns.starts[column]; other < columns.starts[column + 1]; ++other)
                          each(columns.columns[other], vectors.values[entry] * transposed.values[other]);
                      }
                    };
                    for (auto i = begin; i < end; ++i) {
                      Nearest nearest(result.row(i));
                      visit(i, [&](std::size_t j, float product) { sum[j] += product; });
                      sum[i] = 0;
                      visit(i, [&](std::size_t j, float) {
                        if (sum[j] > 0 && sum[j] >= nearest.least()) nearest.offer(j, sum[j]);
                        sum[j] = 0;
                      });
                    }
                  });
  return result;
}

bool are_nearest_rows(const Matrix& lists, std::size_t rows) {
  return lists.rows() == rows && std::ranges::all_of(lists.values(), [&](float value) {
           return value >= 0 && value < static_cast<float>(rows);
         });
}

SparseMatrix shares_of_nearest(const Matrix& lists, std::size_t count, float power) {
  const std::size_t listed = lists.columns() / 2;
  SparseMatrix shares;
  shares.columns = lists.rows();
  std::vector<std::pair<std::uint32_t, float>> row;
  for (std::size_t i = 0; i < lists.rows(); ++i) {
    row.clear();
    float sum = 1e-9F;
    for (std::size_t k = 0; k < std::min(count, listed) && lists(i, listed + k) > 0; ++k)
      sum += row.emplace_back(lists(i, k), std::pow(lists(i, listed + k), power)).second;
    std::ranges::sort(row);
    for (const auto& [other, weight] : row) {
      shares.pattern.columns.push_back(other);
      shares.values.push_back(weight / sum);
    }
    shares.pattern.end_row();
  }
  return shares;
}

}  // namespace forelink
