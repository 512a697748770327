#include "graph/weights.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/memory.h"
#include "compute/dense.h"

namespace forelink {

std::vector<float> decay_of_papers(const Graph& graph, Decay decay) {
  // The floor keeps products of three old links clear of subnormal numbers, which are slow.
  constexpr double kFloor = 1e-4;
  std::vector<float> weights(graph.months().size());
  for (std::size_t paper = 0; paper < weights.size(); ++paper) {
    const Month month = graph.months()[paper];
    const double age = decay.age((graph.cutoff() - month) / decay.unit_months);
    weights[paper] = paper > 0 && month == graph.months()[paper - 1]
                         ? weights[paper - 1]
                         : static_cast<float>(std::max(kFloor, std::exp2(-age / decay.half_life_units)));
  }
  for (std::size_t paper = 0; paper < decay.damping.size(); ++paper)
    weights[paper] = std::max(weights[paper] * decay.damping[paper], static_cast<float>(kFloor));
  return weights;
}

LinkWeights::LinkWeights(const Context& context, const Graph& graph, Decay decay)
    : links(&graph.links()), strengths(graph.size()) {
  require_memory(context, "weighing the links",
                 sizeof(float) * (links->columns.size() + graph.months().size()));
  auto papers = decay_of_papers(graph, decay);
  for (std::size_t paper = 0; paper < papers.size(); ++paper) {
    papers[paper] /= static_cast<float>(std::max<std::size_t>(graph.paper_terms().row(paper).size() - 1, 1));
  }
  values = graph.sum_over_links(context, papers);
  for (TermId term = 0; term < graph.size(); ++term) {
    const auto row = std::span(values).subspan(graph.links().starts[term], graph.degree(term));
    strengths[term] = static_cast<float>(std::max(1e-3, std::accumulate(row.begin(), row.end(), 0.0)));
    total += strengths[term];
  }
}

LinkWeights::LinkWeights(const Graph& graph)
    : links(&graph.links()),
      values(graph.links().columns.size(), 1.0F),
      total(static_cast<double>(values.size())) {
  for (TermId term = 0; term < graph.size(); ++term)
    strengths.push_back(static_cast<float>(graph.degree(term)));
}

Floats link_specificity(const LinkWeights& weights) {
  const SparsityPattern& links = *weights.links;
  const auto total = static_cast<float>(weights.total);
  Floats specificity(weights.values.size());
  Floats support;
  for (TermId term = 0; term < links.rows(); ++term) {
    const auto row = std::span(specificity).subspan(links.starts[term], links.row(term).size());
    support.resize(row.size());
    for (std::size_t k = 0; k < row.size(); ++k) {
      const float weight = weights.values[links.starts[term] + k];
      row[k] = weight * total / (weights.strengths[term] * weights.strengths[links.row(term)[k]]);
      support[k] = 10 * weight;
    }
    log1p_each(row);
    log1p_each(support);
    std::ranges::transform(row, support, row.begin(), std::multiplies());
  }
  return specificity;
}

}  // namespace forelink
