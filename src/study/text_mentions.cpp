#include "study/text_mentions.h"

#include <algorithm>

#include "base/progress.h"
#include "study/citations.h"
#include "terms/tagging/tagger.h"

namespace forelink {

Dictionary dictionary_of(std::vector<Term> terms) {
  for (Term& term : terms) std::ranges::copy(term.spellings, std::back_inserter(term.synonyms));
  return {std::move(terms), {}, {}};
}

UncountedMentions::UncountedMentions(const Context& context, const Store& store, const Corpus& corpus) {
  CitationReader reader(store);
  const bool has_texts = reader.has_texts();
  const bool reads_all = has_texts && !corpus.is_tagged;
  const bool reads_some = has_texts && corpus.papers_over_max_terms > 0;
  const Dictionary dictionary = dictionary_of(reads_all || reads_some ? corpus.terms : std::vector<Term>());
  Tagger tagger(dictionary);
  Progress progress(context, "Looking for the names in the texts", corpus.months.size());
  std::vector<std::uint32_t> named;
  for (std::size_t paper = 0; paper < corpus.months.size(); ++paper) {
    if (reads_all || (reads_some && corpus.mentions.row(paper).empty())) {
      const Citation citation = reader.read(corpus.records.row(paper));
      named.clear();
      for (const Mention& mention : tagger.tag(paper_text(citation.title, citation.abstract))) {
        if (mention.certainty <= Certainty::kOneWord) named.push_back(mention.term);
      }
      std::ranges::sort(named);
      std::ranges::unique_copy(named, std::back_inserter(terms.columns));
      progress.reach(paper);
    }
    terms.end_row();
  }
}

}  // namespace forelink
