#include "study/guess_kinds.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "study/stored_record.h"
#include "terms/kinds.h"

namespace forelink {
namespace {

using HeadingQualifiers = std::unordered_map<std::string, QualifierCounts>;

/// Counts the qualifiers of each heading in at most `most` of the first `papers` papers, evenly spaced.
HeadingQualifiers sample_qualifiers(const Store& store, const Corpus& corpus, std::size_t papers,
                                    std::size_t most) {
  HeadingQualifiers headings;
  TextReader texts(store.database());
  const std::size_t count = std::min(papers, most);
  for (std::size_t k = 0; k < count; ++k) {
    for (const auto record : corpus.records.row(k * papers / count)) {
      for (const auto& line : split(texts.read(std::int64_t{record}).qualified_terms, '\n')) {
        const auto slash = line.rfind('/');
        if (slash != kNotFound) ++headings[line.substr(0, slash)][fold_case(line.substr(slash + 1))];
      }
    }
  }
  return headings;
}

bool is_placed_in_mesh(const Term& term) {
  return !term.tree_numbers.empty() && is_mesh_tree_number(term.tree_numbers[0]);
}

}  // namespace

void guess_kinds(const Store& store, Month learned_by, Corpus& corpus) {
  std::vector<Term*> unknown;
  for (Term& term : corpus.terms) {
    // A term that is its own id is the node of an edge list, whose name may be any code.
    if (!term.kinds.empty() || is_placed_in_mesh(term) || term.name == term.id) continue;
    term.kinds = kinds_by_name(term.name);
    // An abbreviation may show nothing where its long form does. A gene's symbol is too often another's
    // alias.
    for (const auto& synonym : term.synonyms) {
      if (!term.kinds.empty()) break;
      term.kinds = kinds_by_name(synonym);
      std::erase(term.kinds, "gene");
    }
    if (term.kinds.empty()) unknown.push_back(&term);
  }
  // Only headings have qualifiers, and with MeSH as the vocabulary they all have their kinds.
  if (unknown.empty() || std::ranges::any_of(corpus.terms, is_placed_in_mesh)) return;

  // The qualifiers are stored with the abstracts, which are slow to read. A small sample shows whether the
  // papers have any, and a large one meets every heading that is not rare.
  constexpr std::size_t kProbe = 256;
  constexpr std::size_t kSample = 20'000;
  const auto papers =
      static_cast<std::size_t>(std::ranges::upper_bound(corpus.months, learned_by) - corpus.months.begin());
  const Transaction snapshot(store.database(), Transaction::Mode::kRead);
  if (sample_qualifiers(store, corpus, papers, kProbe).empty()) return;
  const auto headings = sample_qualifiers(store, corpus, papers, kSample);
  for (Term* term : unknown) {
    auto found = headings.find(term->name);
    for (const auto& synonym : term->synonyms)
      found = found == headings.end() ? headings.find(synonym) : found;
    if (found != headings.end()) term->kinds = kinds_by_qualifiers(term->name, found->second);
  }
}

}  // namespace forelink
