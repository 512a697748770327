#include "explain/evidence.h"

#include <algorithm>
#include <set>

#include "base/data_file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "findings/study_type.h"
#include "study/text_mentions.h"
#include "terms/kinship.h"

namespace forelink {
namespace {

constexpr std::size_t kMostRead = 200;
constexpr std::size_t kPapersPerQuoter = 16;

/// Returns what identifies the work that a paper reports: the registry number of its trial, or else its
/// title. It is empty for a paper with neither.
std::string work_of(const Citation& citation) {
  constexpr std::size_t kNumberLength = 11;
  const std::string_view abstract = citation.abstract;
  for (auto at = abstract.find("NCT"); at != kNotFound; at = abstract.find("NCT", at + 1)) {
    const auto number = abstract.substr(at, kNumberLength);
    if (number.size() == kNumberLength && parse_whole(number.substr(3))) return std::string(number);
  }
  return letters_and_digits(citation.title);
}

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

ReadPaper EvidenceFinder::read(Quoter& quoter, const SharedPaper& shared, const Citation& citation,
                               Pair in_dictionary) const {
  CitedPaper paper{year_of(corpus_->months[shared.paper]),
                   citation.pmid,
                   citation.doi,
                   url_of(citation),
                   citation.title,
                   "",
                   {}};
  for (const auto term : {shared.a, shared.b}) read_qualifiers(citation, corpus_->terms[term], paper);
  const std::string text = paper_text(citation.title, citation.abstract);
  const Passage passage(text);
  paper.study_type = indexed_type(citation.publication_types, citation.headings);
  if (paper.study_type.empty() && !citation.abstract.empty())
    paper.study_type = TypeModel::built_in().type_of(passage);
  const int strength = quoter.quote(passage, in_dictionary.a, in_dictionary.b, paper);
  paper.names_both = strength == kBothInOneSentence;
  return {std::move(paper), strength, corpus_->mentions.row(shared.paper).size()};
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
  // The quoter may need a disease's broader names too.
  for (const SharedPaper& shared : papers) {
    for (const auto term : {shared.a, shared.b}) {
      if (!list_has(corpus_->terms[term].kinds, "disease")) continue;
      for (const auto other : corpus_->mentions.row(shared.paper)) {
        if (is_subtype(corpus_->terms[term], corpus_->terms[other]) && std::ranges::count(terms, other) == 0)
          terms.push_back(other);
      }
    }
  }
  const auto place_of = [&](std::uint32_t term) {
    return static_cast<std::uint32_t>(std::ranges::find(terms, term) - terms.begin());
  };
  std::vector<Term> entries;
  for (const auto term : terms) entries.push_back(corpus_->terms[term]);
  const Dictionary dictionary = dictionary_of(std::move(entries));

  std::vector<Citation> citations;
  for (const SharedPaper& shared : papers)
    citations.push_back(reader_.read(corpus_->records.row(shared.paper)));
  std::vector<ReadPaper> all(papers.size());
  parallel_blocks(
      *context_, papers.size(), kPapersPerQuoter, [&](std::size_t begin, std::size_t end, std::size_t) {
        Quoter quoter(dictionary);
        for (auto k = begin; k < end; ++k)
          all[k] = read(quoter, papers[k], citations[k], {place_of(papers[k].a), place_of(papers[k].b)});
      });

  std::set<std::string> works;
  for (std::size_t k = 0; k < all.size(); ++k) {
    CitedPaper& paper = all[k].paper;
    for (const auto term : {papers[k].a, papers[k].b}) {
      if (std::ranges::count(expected, term) == 0) paper.through.push_back(corpus_->terms[term].name);
    }
    const std::string work = work_of(citations[k]);
    if (paper.study_type == "review" || (!work.empty() && !works.insert(work).second)) --evidence.independent;
    if (!paper.study_type.empty()) ++evidence.study_types[paper.study_type];
    evidence.with_qualifiers += citations[k].qualified_terms.empty() ? 0 : 1;
    evidence.as_therapy += paper.as_therapy ? 1 : 0;
    evidence.in_one_sentence += paper.names_both ? 1 : 0;
    evidence.as_harm += paper.as_harm ? 1 : 0;
  }
  count_votes(all, evidence);
  evidence.cited = best_papers(std::move(all), evidence, most_cited_);
  return evidence;
}

}  // namespace forelink
