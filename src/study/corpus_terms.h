#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "study/spellings.h"
#include "terms/corpus.h"
#include "terms/tagging/word_usage.h"

namespace forelink {

/// Turns what papers name into a corpus's terms: it joins spellings, and leaves out everyday words and the
/// stop list. The papers pass by three times, so that none is held. Its methods are called in their order
/// here. `given` holds the ids of a paper's own spellings, and `tags` its packed `Tag`s.
class CorpusTerms {
 public:
  using Numbers = std::span<const std::uint32_t>;

  explicit CorpusTerms(const Store& store);

  /// The spellings are indexed by id. Tagging may add to them.
  std::vector<StoredSpelling>& spellings() { return spellings_; }

  void count(Numbers given, Numbers tags);
  void join_spellings(Corpus& corpus);
  /// Learns how words are used. Call it only for papers that may be learned from.
  void learn(Numbers given, Numbers tags);
  /// Leaves the corpus with its final terms.
  void settle(Corpus& corpus);
  /// Fills `terms` with a paper's, ascending. Returns how many of its tags were everyday words.
  std::size_t number(Numbers given, Numbers tags, std::vector<std::uint32_t>& terms);

  struct Use {
    /// How often the spelling is a paper's own term.
    std::size_t given = 0;
    std::optional<Certainty> surest_tag;
  };

 private:
  Use& use_of(std::uint32_t spelling);
  /// Maps the tags from spellings to terms, and keeps one for each term.
  Numbers joined_tags(Numbers tags);

  const Store* store_;
  TermsFrom source_;
  std::vector<StoredSpelling> spellings_;
  std::vector<Use> uses_;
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
