#include "forecast/popularity.h"

#include <algorithm>
#include <cmath>

#include "pu/linear.h"

namespace forelink {
namespace {

constexpr std::size_t kDegreeBins = 48;

std::size_t degree_bin(double degree) {
  return std::min(kDegreeBins - 1, static_cast<std::size_t>(2 * std::log2(degree)));
}

/// A cell has the unlinked pairs whose degrees lie in two bins, and counts those that were linked later.
std::vector<Trials> cells_of(const Graph& graph, Month origin) {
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
  std::vector<Trials> cells(kDegreeBins * kDegreeBins);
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
      Trials& cell = cells[(bins[term] * kDegreeBins) + bins[links.columns[entry]]];
      graph.first_linked()[entry] <= origin ? --cell.count : ++cell.successes;
    }
  }
  std::erase_if(cells, [](const Trials& cell) { return cell.count <= 0; });
  return cells;
}

}  // namespace

Popularity::Popularity(const Graph& graph, Span horizon)
    : graph_(&graph), line_(graph.cache().get("popularity", [&] {
        return fit_logistic_line(cells_of(graph, graph.cutoff() - horizon.months));
      })) {}

double Popularity::probability(Pair pair) const {
  const double product =
      static_cast<double>(graph_->degree(pair.a)) * static_cast<double>(graph_->degree(pair.b));
  return sigmoid(line_(std::log(product / static_cast<double>(2 * graph_->link_count()))));
}

}  // namespace forelink
