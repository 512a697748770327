#include "explain/stated.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "explain/quotes.h"
#include "forecast/relations/likely_as.h"
#include "study/text_mentions.h"

namespace forelink {

Stated SourceFinder::of(std::span<const Claim> claims, const std::string& relation) {
  Stated stated{corpus_->terms[claims[0].subject].name,    relation,
                corpus_->terms[claims[0].object].name,     claims.size(),
                year_of(corpus_->months[claims[0].paper]), {}};
  for (std::size_t k = 0; k < std::min(claims.size(), most_cited_); ++k) {
    const std::uint32_t paper = claims[k == 0 ? 0 : claims.size() - k].paper;
    const Citation citation = reader_.read(corpus_->records.row(paper));
    std::string name = citation.doi.empty() ? citation.source : citation.doi;
    if (!citation.pmid.empty()) name = "PMID:" + citation.pmid;
    const std::string text = paper_text(citation.title, citation.abstract);
    CitedPaper quoted;
    if (text.size() > 1) {
      const Dictionary dictionary =
          dictionary_of({corpus_->terms[claims[0].subject], corpus_->terms[claims[0].object]});
      Quoter(dictionary).quote(Passage(text), 0, 1, quoted);
    }
    stated.sources.push_back({year_of(corpus_->months[paper]), name, url_of(citation), citation.title,
                              quoted.sentence, quoted.marks});
  }
  return stated;
}

std::vector<Stated> statements_on(const Store& store, const Graph& graph, TermId id, std::size_t most) {
  const std::uint32_t term = graph.corpus_term(id);
  const Statements statements = statements_of(store, graph);
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, std::vector<Claim>> by_triple;
  for (const Claim& claim : statements.claims) {
    if (claim.subject == term || claim.object == term)
      by_triple[{claim.relation, claim.subject, claim.object}].push_back(claim);
  }
  std::vector<std::span<const Claim>> groups;
  groups.reserve(by_triple.size());
  for (const auto& [triple, claims] : by_triple) groups.emplace_back(claims);
  std::ranges::stable_sort(groups, std::greater(),
                           [](auto claims) { return std::pair(claims.size(), claims.back().paper); });
  SourceFinder finder(store, graph.corpus(), 2);
  std::vector<Stated> listed;
  for (const auto claims : std::span(groups).first(std::min(most, groups.size())))
    listed.push_back(finder.of(claims, statements.relations[claims[0].relation]));
  return listed;
}

}  // namespace forelink
