#include "explain/evidence.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "base/data_file.h"
#include "base/text.h"
#include "explain/quotes.h"

namespace forelink {
namespace {

constexpr std::size_t kMostRead = 200;

std::vector<Term> entries_of(const Graph& graph, const std::vector<TermId>& ids) {
  std::vector<Term> terms;
  for (const TermId id : ids) terms.push_back(graph.term(id));
  return terms;
}

void read_qualifiers(const Citation& citation, const Term& term, CitedPaper& paper) {
  static const DataMap kQualifiers = data_map("mesh/qualifier_meanings.tsv");
  const std::string name = fold_case(term.name);
  for (const auto& qualified : citation.qualified_terms) {
    const auto slash = qualified.rfind('/');
    const std::string heading = qualified.substr(0, slash);
    if (fold_case(heading) != name && std::ranges::count(term.synonyms, heading) == 0) continue;
    const std::string qualifier = fold_case(qualified.substr(slash + 1));
    paper.as_therapy = paper.as_therapy || list_has(kQualifiers.at("therapy"), qualifier);
    paper.as_harm = paper.as_harm || list_has(kQualifiers.at("harm"), qualifier);
  }
}

std::string url_of(const Citation& citation) {
  if (!citation.pmid.empty()) return "https://pubmed.ncbi.nlm.nih.gov/" + citation.pmid + "/";
  return citation.doi.empty() ? "" : "https://doi.org/" + url_encoded(citation.doi, "/");
}

}  // namespace

EvidenceFinder::EvidenceFinder(const Store& store, const Graph& graph, std::vector<TermId> terms,
                               std::size_t most_cited)
    : graph_(&graph),
      terms_(std::move(terms)),
      most_cited_(most_cited),
      reader_(store),
      dictionary_(entries_of(graph, terms_), {}, {}),
      tagger_(dictionary_) {}

Evidence EvidenceFinder::of(std::uint32_t a, std::uint32_t b) {
  std::vector<std::uint32_t> shared;
  std::ranges::set_intersection(graph_->term_papers().row(terms_[a]), graph_->term_papers().row(terms_[b]),
                                std::back_inserter(shared));
  Evidence evidence;
  if (shared.empty()) return evidence;
  evidence.papers = shared.size();
  evidence.first_year = year_of(graph_->months()[shared.front()]);
  evidence.last_year = year_of(graph_->months()[shared.back()]);

  // The earliest paper comes first, and then the others from the latest back.
  std::reverse(shared.begin() + 1, shared.end());
  shared.resize(std::min(shared.size(), std::max(kMostRead, most_cited_)));
  std::vector<std::pair<int, std::size_t>> merits;
  std::vector<CitedPaper> papers;
  for (const auto number : shared) {
    const Citation citation = reader_.read(graph_->records(number));
    Quote quoted = quote(tagger_, paper_text(citation.title, citation.abstract), a, b);
    CitedPaper& paper = papers.emplace_back(CitedPaper{year_of(graph_->months()[number]), citation.pmid,
                                                       citation.doi, url_of(citation), citation.title,
                                                       std::move(quoted.text), std::move(quoted.marks)});
    for (const auto side : {a, b}) read_qualifiers(citation, dictionary_.terms()[side], paper);
    evidence.with_qualifiers += citation.qualified_terms.empty() ? 0 : 1;
    evidence.as_therapy += paper.as_therapy ? 1 : 0;
    evidence.as_harm += paper.as_harm ? 1 : 0;
    // Between equally good quotes, the paper with fewer other terms wins, since it is more about these two.
    merits.emplace_back(merits.empty() ? INT32_MIN : -quoted.strength,
                        graph_->paper_terms().row(number).size());
  }
  std::vector<std::size_t> order(papers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return merits[k]; });
  for (const auto k : std::span(order).first(std::min(order.size(), most_cited_)))
    evidence.cited.push_back(std::move(papers[k]));
  return evidence;
}

}  // namespace forelink
