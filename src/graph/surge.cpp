#include "graph/surge.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/walk/knob.h"

namespace forelink {
namespace {

const double kPseudoPapers = knob("SA", 2);
const double kOrdinarySurge = knob("SC", 4);

}  // namespace

std::vector<float> damp_surges(const Graph& graph, Span horizon) {
  const auto months = graph.months();
  const auto papers_until = [&](Month month) {
    return static_cast<std::size_t>(std::ranges::upper_bound(months, month) - months.begin());
  };
  std::vector<float> weights(months.size(), 1);
  std::vector<double> surges(graph.size());
  std::vector<std::size_t> unit_of(graph.size(), SIZE_MAX);
  for (std::size_t begin = 0, end = 0; begin < months.size(); begin = end) {
    const Month last = graph.cutoff() - ((graph.cutoff() - months[begin]) / horizon.unit() * horizon.unit());
    end = papers_until(last);
    const std::size_t earlier = papers_until(last - knob("SB", 2) * horizon.unit());
    if (earlier < end - begin) continue;
    for (auto paper = begin; paper < end; ++paper) {
      double sum = 0;
      double least = 1e9;
      const auto terms = graph.paper_terms().row(paper);
      for (const TermId term : terms) {
        if (std::exchange(unit_of[term], end) != end) {
          const auto own = graph.term_papers().row(term);
          const auto until = [&](std::size_t place) {
            return static_cast<double>(std::ranges::lower_bound(own, place) - own.begin());
          };
          const double expected = until(earlier) * static_cast<double>(end - begin) / static_cast<double>(earlier);
          surges[term] = std::log((until(end) - until(begin) + kPseudoPapers) / (expected + kPseudoPapers));
        }
        sum += surges[term];
        least = std::min(least, surges[term]);
      }
      static const float power = knob("SP", 1), use_min = knob("SM", 0);
      const double surge = use_min ? least : sum / static_cast<double>(terms.size());
      weights[paper] = static_cast<float>(std::min(1.0, std::exp(power * (std::log(kOrdinarySurge) - surge))));
    }
  }
  return weights;
}

}  // namespace forelink
