#include "forecast/stand_ins.h"

#include <algorithm>
#include <map>

#include "base/data_file.h"
#include "base/text.h"

namespace forelink {
namespace {

/// A heading from before 2016 has a "D" and six digits. Later ones have nine.
bool is_old_heading(const Term& term) {
  return term.id.size() == 7 && term.id[0] == 'D' && parse_whole(term.id.substr(1));
}

/// Whether the term is a supplementary concept, or a drug that was one until it got a heading.
bool is_mapped_substance(const Term& term) {
  if (term.id.size() < 7 || !parse_whole(term.id.substr(1))) return false;
  return term.id[0] == 'C' || (term.id[0] == 'D' && !is_old_heading(term) && list_has(term.kinds, "drug"));
}

}  // namespace

std::vector<TermId> find_stand_ins(const Graph& graph) {
  constexpr std::size_t kLeastPapers = 3;
  constexpr std::size_t kMostPapers = 50;
  std::vector<bool> is_mapped(graph.size());
  for (TermId id = 0; id < graph.size(); ++id) is_mapped[id] = is_mapped_substance(graph.term(id));

  std::vector<TermId> stand_ins;
  for (TermId id = 0; id < graph.size(); ++id) {
    const Term& term = graph.term(id);
    const auto papers = graph.term_papers().row(id);
    if (papers.size() < kLeastPapers || !is_old_heading(term) || !list_has(term.kinds, "chemical") ||
        list_has(term.kinds, "gene"))
      continue;
    const std::size_t sampled = std::min(papers.size(), kMostPapers);
    std::map<TermId, std::size_t> shared;
    for (std::size_t k = 0; k < sampled; ++k) {
      for (const TermId other : graph.paper_terms().row(papers[k * papers.size() / sampled])) {
        if (is_mapped[other]) ++shared[other];
      }
    }
    // The heading must be in most of the substance's papers too, or it would be merely its comparator.
    const auto is_mapped_to_it = [&](const auto& pair) {
      const auto own = graph.term_papers().row(pair.first);
      if (5 * pair.second < 4 * sampled) return false;
      const auto both =
          std::ranges::count_if(own, [&](auto paper) { return std::ranges::binary_search(papers, paper); });
      return 2 * static_cast<std::size_t>(both) >= own.size();
    };
    if (std::ranges::any_of(shared, is_mapped_to_it)) stand_ins.push_back(id);
  }
  return stand_ins;
}

}  // namespace forelink
