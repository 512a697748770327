#include "forecast/popularity.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "pu/linear.h"

namespace forelink {
namespace {

constexpr std::size_t kDegreeBins = 48;

/// The pairs whose degrees lie in two bins.
struct Cell {
  double log_product = 0;
  double unlinked = 0;
  double newly_linked = 0;
};

std::size_t degree_bin(double degree) {
  return std::min(kDegreeBins - 1, static_cast<std::size_t>(2 * std::log2(degree)));
}

std::vector<Cell> cells_of(const Graph& graph, Month origin) {
  const SparsityPattern& links = graph.links();
  std::vector<std::size_t> bins(graph.size(), kDegreeBins);
  std::vector<double> terms(kDegreeBins);
  std::vector<double> logs(kDegreeBins);
  double ends = 0;
  for (TermId term = 0; term < graph.size(); ++term) {
    const auto degree = static_cast<double>(
        std::ranges::count_if(graph.first_linked().subspan(links.starts[term], graph.degree(term)),
                              [&](Month month) { return month <= origin; }));
    if (degree == 0) continue;
    bins[term] = degree_bin(degree);
    ++terms[bins[term]];
    logs[bins[term]] += std::log(degree);
    ends += degree;
  }
  std::vector<Cell> cells(kDegreeBins * kDegreeBins);
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const std::size_t i = k / kDegreeBins;
    const std::size_t j = k % kDegreeBins;
    if (terms[i] * terms[j] > 0)
      cells[k] = {(logs[i] / terms[i]) + (logs[j] / terms[j]) - std::log(ends),
                  terms[i] * (terms[j] - (i == j ? 1 : 0)), 0};
  }
  for (TermId term = 0; term < graph.size(); ++term) {
    for (auto entry = links.starts[term]; bins[term] < kDegreeBins && entry < links.starts[term + 1];
         ++entry) {
      if (bins[links.columns[entry]] == kDegreeBins) continue;
      Cell& cell = cells[(bins[term] * kDegreeBins) + bins[links.columns[entry]]];
      graph.first_linked()[entry] <= origin ? --cell.unlinked : ++cell.newly_linked;
    }
  }
  std::erase_if(cells, [](const Cell& cell) { return cell.unlinked <= 0; });
  return cells;
}

}  // namespace

Popularity::Popularity(const Graph& graph, Span horizon) : graph_(&graph) {
  const auto cells = cells_of(graph, graph.cutoff() - horizon.months);
  // Newton's method, with short steps and a weak pull to (0, 1) that settles a graph with little history.
  for (int round = 0; round < 50; ++round) {
    double by_intercept = -intercept_;
    double by_slope = 1 - slope_;
    std::array<double, 3> curvature{1, 0, 1};
    for (const auto& [x, pairs, linked] : cells) {
      const double p = sigmoid(intercept_ + (slope_ * x));
      by_intercept += linked - (pairs * p);
      by_slope += (linked - (pairs * p)) * x;
      const double weight = pairs * p * (1 - p);
      curvature = {curvature[0] + weight, curvature[1] + (weight * x), curvature[2] + (weight * x * x)};
    }
    const double determinant = (curvature[0] * curvature[2]) - (curvature[1] * curvature[1]);
    const double first = ((curvature[2] * by_intercept) - (curvature[1] * by_slope)) / determinant;
    const double second = ((curvature[0] * by_slope) - (curvature[1] * by_intercept)) / determinant;
    const double length = std::max({1.0, std::abs(first), 4 * std::abs(second)});
    intercept_ += first / length;
    slope_ += second / length;
  }
}

double Popularity::probability(Pair pair) const {
  const double product =
      static_cast<double>(graph_->degree(pair.a)) * static_cast<double>(graph_->degree(pair.b));
  return sigmoid(intercept_ + (slope_ * std::log(product / static_cast<double>(2 * graph_->link_count()))));
}

}  // namespace forelink
