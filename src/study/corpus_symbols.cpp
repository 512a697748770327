#include "study/corpus_symbols.h"

#include <algorithm>

namespace forelink {

void CorpusSymbols::learn(Numbers symbols, Numbers terms) {
  for (const auto symbol : symbols) {
    const SymbolSense& sense = senses_[symbol];
    if (sense.leader == kNoConcept) continue;
    Support& support = support_[sense.signature];
    ++support.papers;
    if (!uses_[symbol].long_form.empty() || std::ranges::binary_search(terms, sense.leader))
      ++support.with_concept;
  }
}

void CorpusSymbols::settle() {
  // A symbol counts if (papers with the concept + 2) / (papers + 2) reaches this. One of two letters must do
  // better, since it can stand for so many things.
  constexpr double kLeastSupport = 0.25;
  constexpr double kLeastSupportIfShort = 0.6;
  for (std::size_t k = 0; k < senses_.size(); ++k) {
    SymbolSense& sense = senses_[k];
    if (sense.leader == kNoConcept || sense.is_unmistakable || !uses_[k].long_form.empty()) continue;
    const auto [papers, with_concept] = support_[sense.signature];
    const double least = uses_[k].symbol.size() > 2 ? kLeastSupport : kLeastSupportIfShort;
    if (with_concept == 0 || static_cast<double>(with_concept + 2) < least * static_cast<double>(papers + 2))
      sense.leader = kNoConcept;
  }
}

}  // namespace forelink
