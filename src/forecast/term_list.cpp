#include "forecast/term_list.h"

#include <algorithm>

#include "forecast/views.h"
#include "study/load_corpus.h"

namespace forelink {
namespace {

std::vector<TermCompleter::Entry> by_falling_papers(const CountedTerms& terms) {
  std::vector<TermCompleter::Entry> entries;
  for (std::size_t k = 0; k < terms.papers.size(); ++k)
    entries.push_back({&terms.corpus.terms[k], terms.papers[k]});
  std::ranges::stable_sort(entries, std::greater(), &TermCompleter::Entry::papers);
  return entries;
}

}  // namespace

TermList::TermList(const Context& context, const Store& store)
    : settings(choose_settings(context, store, {}).info),
      terms(load_terms(context, store, settings.until)),
      completer(by_falling_papers(terms)) {
  for (const Term& term : terms.corpus.terms) kinds.insert(term.kinds.begin(), term.kinds.end());
}

}  // namespace forelink
