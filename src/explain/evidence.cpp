#include "explain/evidence.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/data_file.h"
#include "base/text.h"
#include "explain/quotes.h"
#include "explain/study_type.h"
#include "study/text_mentions.h"

namespace forelink {
namespace {

constexpr std::size_t kMostRead = 200;

void read_qualifiers(const Citation& citation, const Term& term, CitedPaper& paper) {
  static const DataMap kQualifiers = data_map("mesh/qualifier_meanings.tsv");
  const std::string name = fold_case(term.name);
  for (const auto& qualified : citation.qualified_terms) {
    const auto slash = qualified.rfind('/');
    const std::string heading = qualified.substr(0, slash);
    if (fold_case(heading) != name && !list_has(term.synonyms, heading) && !list_has(term.spellings, heading))
      continue;
    const std::string qualifier = fold_case(qualified.substr(slash + 1));
    paper.as_therapy = paper.as_therapy || list_has(kQualifiers.at("therapy"), qualifier);
    paper.as_harm = paper.as_harm || list_has(kQualifiers.at("harm"), qualifier);
  }
}

}  // namespace

std::vector<SharedPaper> papers_on(const Graph& graph, Pair pair, std::span<const std::uint32_t> numbers) {
  std::vector<SharedPaper> papers;
  for (const auto number : numbers)
    papers.push_back({number, graph.corpus_term(pair.a), graph.corpus_term(pair.b)});
  return papers;
}

Evidence EvidenceFinder::of(const Graph& graph, Pair pair) {
  return of(papers_on(graph, pair, shared_papers(graph, pair)),
            std::array{graph.corpus_term(pair.a), graph.corpus_term(pair.b)});
}

CitedPaper EvidenceFinder::cite(const SharedPaper& shared, const Citation& citation) const {
  CitedPaper paper{year_of(corpus_->months[shared.paper]),
                   citation.pmid,
                   citation.doi,
                   url_of(citation),
                   citation.title,
                   "",
                   {}};
  for (const auto term : {shared.a, shared.b}) read_qualifiers(citation, corpus_->terms[term], paper);
  std::vector<std::string> names;
  for (const auto term : corpus_->mentions.row(shared.paper)) names.push_back(corpus_->terms[term].name);
  paper.study_type = study_type_of(citation, names);
  return paper;
}

Evidence EvidenceFinder::of(std::vector<SharedPaper> papers, std::span<const std::uint32_t> expected) {
  Evidence evidence;
  if (papers.empty()) return evidence;
  evidence.papers = evidence.independent = papers.size();
  evidence.first_year = year_of(corpus_->months[papers.front().paper]);
  evidence.last_year = year_of(corpus_->months[papers.back().paper]);
  // The earliest paper comes first, and then the others from the latest back.
  std::reverse(papers.begin() + 1, papers.end());
  papers.resize(std::min(papers.size(), std::max(kMostRead, most_cited_)));

  std::vector<std::uint32_t> terms;
  for (const SharedPaper& shared : papers) {
    for (const auto term : {shared.a, shared.b}) {
      if (std::ranges::count(terms, term) == 0) terms.push_back(term);
    }
  }
  const auto place_of = [&](std::uint32_t term) {
    return static_cast<std::uint32_t>(std::ranges::find(terms, term) - terms.begin());
  };
  std::vector<Term> entries;
  for (const auto term : terms) entries.push_back(corpus_->terms[term]);
  const Dictionary dictionary = dictionary_of(std::move(entries));
  Tagger tagger(dictionary);

  std::vector<std::tuple<int, bool, std::size_t>> merits;
  std::vector<CitedPaper> read;
  std::set<std::string> works;
  for (const SharedPaper& shared : papers) {
    const Citation citation = reader_.read(corpus_->records.row(shared.paper));
    CitedPaper& paper = read.emplace_back(cite(shared, citation));
    Quote quoted =
        quote(tagger, paper_text(citation.title, citation.abstract), place_of(shared.a), place_of(shared.b));
    std::tie(paper.sentence, paper.marks, paper.effect) = std::tie(quoted.text, quoted.marks, quoted.effect);
    for (const auto term : {shared.a, shared.b}) {
      if (std::ranges::count(expected, term) == 0) paper.through.push_back(corpus_->terms[term].name);
    }
    const std::string work = work_of(citation);
    if (paper.study_type == "review" || (!work.empty() && !works.insert(work).second)) --evidence.independent;
    if (!paper.study_type.empty()) ++evidence.study_types[paper.study_type];
    if (!paper.effect.empty()) ++evidence.effects[paper.effect];
    evidence.with_qualifiers += citation.qualified_terms.empty() ? 0 : 1;
    evidence.as_therapy += paper.as_therapy ? 1 : 0;
    evidence.as_harm += paper.as_harm ? 1 : 0;
    // Between equally good quotes, one that states an effect wins, and then the paper with fewer other terms,
    // since it is more about these two.
    merits.emplace_back(merits.empty() ? INT32_MIN : -quoted.strength, paper.effect.empty(),
                        corpus_->mentions.row(shared.paper).size());
  }
  std::vector<std::size_t> order(read.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return merits[k]; });
  for (const auto k : std::span(order).first(std::min(order.size(), most_cited_)))
    evidence.cited.push_back(std::move(read[k]));
  return evidence;
}

}  // namespace forelink
