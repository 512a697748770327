#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "base/parallel.h"
#include "base/random.h"
#include "pu/priors.h"

namespace forelink {
namespace {

constexpr std::size_t kTreeFolds = 5;
constexpr int kMostSplits = 500;
constexpr std::size_t kMostColumns = 500;
constexpr std::size_t kMostTreeRows = 50'000;
constexpr std::size_t kFewestRows = 10;

/// Returns the chosen rows transposed, with only the columns that vary most.
Matrix gather_columns(const Rows& rows, std::span<const std::size_t> chosen) {
  std::vector<float> row(rows.columns());
  std::vector<double> sums(row.size());
  std::vector<double> squares(row.size());
  for (const std::size_t i : chosen) {
    rows.copy_row(i, row);
    for (std::size_t j = 0; j < row.size(); ++j) {
      sums[j] += row[j];
      squares[j] += row[j] * row[j];
    }
  }
  std::vector<std::size_t> kept(row.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::ranges::stable_sort(kept, std::greater(), [&](std::size_t j) {
    return squares[j] - (sums[j] * sums[j] / static_cast<double>(chosen.size()));
  });
  Matrix columns(std::min(kept.size(), kMostColumns), chosen.size());
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    rows.copy_row(chosen[k], row);
    for (std::size_t j = 0; j < columns.rows(); ++j) columns(j, k) = row[kept[j]];
  }
  return columns;
}

/// The rows of a node that grow the tree, or those that estimate c.
struct Subset {
  void add(std::size_t row, Labels labels) {
    rows.push_back(row);
    labeled += labels[row];
  }

  std::vector<std::size_t> rows;
  double labeled = 0;
};

struct Node {
  Subset tree;
  Subset estimate;
  double priority = 0;

  friend bool operator<(const Node& a, const Node& b) { return a.priority < b.priority; }
};

struct Split {
  std::size_t column = 0;
  float threshold = 0;
  double value = -1;
};

/// Tries each column at the node's median. A split scores labeled / (rows + 5) of its better child.
Split best_split(const Matrix& columns, Labels labels, const Subset& subset) {
  Split best;
  std::vector<float> values(subset.rows.size());
  for (std::size_t j = 0; j < columns.rows(); ++j) {
    std::ranges::transform(subset.rows, values.begin(), [&](std::size_t row) { return columns(j, row); });
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
    std::ranges::nth_element(values, middle);
    const bool is_largest = *std::max_element(middle, values.end()) == *middle;
    const float threshold =
        is_largest ? std::nextafter(*middle, -std::numeric_limits<float>::infinity()) : *middle;
    double above = 0;
    double labeled_above = 0;
    for (const std::size_t row : subset.rows) {
      above += columns(j, row) > threshold ? 1 : 0;
      labeled_above += columns(j, row) > threshold ? labels[row] : 0;
    }
    const double below = static_cast<double>(values.size()) - above;
    const double value =
        std::max(labeled_above / (above + 5), (subset.labeled - labeled_above) / (below + 5));
    if (below > 0 && value > best.value) best = {j, threshold, value};
  }
  return best;
}

/// The largest lower bound on c among the nodes of a tree that is grown, best first, on one fold.
double best_bound(const Matrix& columns, Labels labels, std::size_t fold, double guess) {
  Node root;
  for (std::size_t row = 0; row < labels.size(); ++row)
    (row % kTreeFolds == fold ? root.tree : root.estimate).add(row, labels);
  const double delta = std::max(0.025, 1 / (1 + (0.004 * static_cast<double>(root.estimate.rows.size()))));
  const auto bound = [&](const Subset& subset) {
    const auto size = static_cast<double>(subset.rows.size());
    return subset.rows.size() < kFewestRows
               ? 0
               : (subset.labeled / size) - std::sqrt(guess * (1 - guess) * (1 - delta) / (delta * size));
  };
  double best = bound(root.estimate);
  std::priority_queue<Node> queue;
  if (!root.tree.rows.empty()) queue.push(root);
  for (int splits = 0; splits < kMostSplits && !queue.empty(); ++splits) {
    const Node node = queue.top();
    queue.pop();
    const Split split = best_split(columns, labels, node.tree);
    if (split.value < 0) continue;
    std::array<Node, 2> children;
    const auto child_of = [&](std::size_t row) -> Node& {
      return children[columns(split.column, row) > split.threshold ? 1 : 0];
    };
    for (const std::size_t row : node.tree.rows) child_of(row).tree.add(row, labels);
    for (const std::size_t row : node.estimate.rows) child_of(row).estimate.add(row, labels);
    for (Node& child : children) {
      best = std::max(best, bound(child.estimate));
      child.priority = bound(child.tree);
      if (child.tree.labeled > 0 && child.tree.rows.size() >= kFewestRows) queue.push(std::move(child));
    }
  }
  return best;
}

}  // namespace

double tice_share(const Context& context, const Rows& rows, Labels labels, std::uint64_t seed) {
  std::vector<std::size_t> chosen(rows.count());
  std::iota(chosen.begin(), chosen.end(), 0);
  Random(seed).shuffle(std::span(chosen));
  chosen.resize(std::min(chosen.size(), kMostTreeRows));
  std::vector<std::uint8_t> chosen_labels(chosen.size());
  std::ranges::transform(chosen, chosen_labels.begin(), [&](std::size_t row) { return labels[row]; });
  const Matrix columns = gather_columns(rows, chosen);

  double frequency = 0.5;
  for (int round = 0; round < 2; ++round) {
    std::array<double, kTreeFolds> bounds{};
    parallel_for(context, kTreeFolds, [&](std::size_t fold, std::size_t) {
      bounds[fold] = best_bound(columns, chosen_labels, fold, frequency);
    });
    frequency = std::max(0.0, std::accumulate(bounds.begin(), bounds.end(), 0.0) / kTreeFolds);
  }
  return share_from_frequency(frequency, labels);
}

}  // namespace forelink
