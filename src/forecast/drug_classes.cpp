#include "forecast/drug_classes.h"

#include <algorithm>

#include "forecast/filter.h"
#include "terms/kinship.h"

namespace forelink {
namespace {

/// A class is known for a term if its heading is in this many of the term's papers, and in a quarter of them.
constexpr std::size_t kFewestClassPapers = 3;
constexpr std::size_t kPapersPerClassPaper = 4;
constexpr std::size_t kFewestLinkedClassmates = 2;

}  // namespace

DrugClasses::DrugClasses(const Graph& graph) : graph_(&graph) {
  graph.cache().keep("classes", [&] { gather(graph); }, classes_);
}

void DrugClasses::gather(const Graph& graph) {
  for (TermId id = 0; id < graph.size(); ++id) {
    for (const auto& key : classes_of(graph.term(id))) {
      Class& group = classes_[key];
      // A drug with next to no papers has had no chance of a link, and so tells nothing about its class.
      if (graph.term_papers().row(id).size() >= kFewestTermPapers) group.members.push_back(id);
    }
  }
  for (TermId id = 0; id < graph.size(); ++id) {
    // Of several spellings with one id, the first has the most links.
    const auto found = classes_.find(graph.term(id).id);
    if (found != classes_.end() && !found->second.heading) found->second.heading = id;
  }
}

bool DrugClasses::inherits(const Term& drug, std::optional<TermId> own, TermId partner) const {
  const auto papers = graph_->term_papers().row(partner);
  return std::ranges::any_of(classes_of(drug), [&](const std::string& key) {
    const auto found = classes_.find(key);
    if (found == classes_.end()) return false;
    const auto& [heading, members] = found->second;
    const std::size_t shared = heading ? count_shared(papers, graph_->term_papers().row(*heading)) : 0;
    if (shared >= kFewestClassPapers && kPapersPerClassPaper * shared >= papers.size()) return true;
    const std::size_t classmates =
        members.size() - (own && std::ranges::binary_search(members, *own) ? 1 : 0);
    const std::size_t linked = count_shared(members, graph_->links().row(partner));
    return linked >= kFewestLinkedClassmates && 4 * linked >= 3 * classmates;
  });
}

}  // namespace forelink
