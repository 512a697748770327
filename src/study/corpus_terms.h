#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "study/corpus_symbols.h"
#include "study/join_spellings.h"
#include "study/spellings.h"
#include "terms/corpus.h"
#include "terms/tagging/word_usage.h"

namespace forelink {

/// Turns what papers name into a corpus's terms: it joins spellings, and leaves out everyday words and the
/// stop list. The papers pass by three times, so that none is held. Its methods are called in their order
/// here. `given` holds the ids of a paper's own spellings, `tags` its packed `Tag`s, and `symbols` the
/// numbers of the symbols in its text.
class CorpusTerms {
 public:
  using Numbers = std::span<const std::uint32_t>;

  explicit CorpusTerms(const Store& store);

  /// The spellings are indexed by id. Tagging may add to them.
  std::vector<StoredSpelling>& spellings() { return spellings_; }
  std::vector<SymbolUse>& symbols() { return symbols_.uses(); }

  void count(Numbers given, Numbers tags);
  /// Counts what the records up to the cut-off say of a paper. Concepts are learned from that alone.
  void count_known(Numbers given, Numbers tags, Numbers symbols);
  /// Does both for all the papers that have a spelling, as their own term or else as a tag of this certainty.
  void count(std::uint32_t spelling, std::optional<Certainty> certainty, std::size_t known_papers);
  void join_spellings(Corpus& corpus);
  /// Returns a spelling's term, as numbered before `settle`.
  [[nodiscard]] std::uint32_t joined_term(std::uint32_t spelling) const { return term_of_[spelling]; }
  /// Learns how words are used. Call it only for papers that may be learned from.
  void learn(Numbers given, Numbers tags, Numbers symbols);
  /// The same from counts, for a tag whose term is such a number.
  void learn(Tag tag, WordUsage::Counts counts) { usage_.value().add(tag, counts); }
  /// Leaves the corpus with its final terms.
  void settle(Corpus& corpus);
  /// Fills `terms` with a paper's, ascending. Returns how many of its tags were everyday words.
  std::size_t number(Numbers given, Numbers tags, Numbers symbols, std::vector<std::uint32_t>& terms);

 private:
  SpellingUse& use_of(std::uint32_t spelling);
  void list_spellings(Corpus& corpus);
  /// Maps the tags from spellings to terms, and keeps one for each term.
  Numbers joined_tags(Numbers tags);

  const Store* store_;
  TermsFrom source_;
  std::vector<StoredSpelling> spellings_;
  std::vector<SpellingUse> uses_;
  CorpusSymbols symbols_;
  /// The term of each spelling, as numbered before any term is dropped.
  std::vector<std::uint32_t> term_of_;
  std::optional<WordUsage> usage_;
  /// For each of those terms, these hold the least certain tag that counts and its final number.
  std::vector<Certainty> accepted_;
  std::vector<std::uint32_t> numbers_;
  std::vector<std::uint32_t> given_;
  std::vector<std::uint32_t> tags_;
};

}  // namespace forelink
