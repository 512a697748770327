#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "findings/passage.h"
#include "findings/weights.h"

namespace forelink {

/// The bytes from `first` up to `second`.
using ByteRange = std::pair<std::size_t, std::size_t>;

/// One of the two terms that a paper is asked about.
struct AskedTerm {
  /// The name may be free text, such as "time to first flatus".
  std::string name;
  /// Where a tagger has found the term. Without these, the name's own words are looked for.
  std::optional<std::vector<ByteRange>> mentions = {};
  /// Such as "drug". An improvement lowers a "disease".
  std::string kind = {};
};

/// The one of a term's kinds that the reader is told.
std::string main_kind(const std::vector<std::string>& kinds);

/// A term that is known by its name alone.
AskedTerm free_text(const std::string& name);

/// Where a passage names a term, wholly or in part. The parts of a term are the stems of its name, and a part
/// that fewer sentences have counts for more. An abbreviation has all the parts of its long form.
class TermPlaces {
 public:
  TermPlaces(const Passage& passage, const AskedTerm& term);

  /// The share of the term that these words name, from 0 to 1.
  [[nodiscard]] float share_in(WordRange range) const;
  /// The share that one word names together with its close neighbors, or 0 if it names no part.
  [[nodiscard]] float strength_at(std::size_t word) const { return strengths_[word]; }
  /// The runs of words in the range that name much of the term.
  [[nodiscard]] std::vector<WordRange> mentions_in(WordRange range) const;
  /// The largest `share_in` a sentence.
  [[nodiscard]] float best_share() const { return best_share_; }
  /// Whether the paper has any part of the term but fillers and numbers.
  [[nodiscard]] bool is_mentioned() const { return (parts_in({0, parts_.size()}) & telling_) != 0; }
  /// Whether some sentence has every part of the term.
  [[nodiscard]] bool is_named() const { return is_named_; }
  /// Whether the word names another arm of the trial than this term's, as "group B" may.
  [[nodiscard]] bool is_other_arm(std::size_t word) const;

  /// What the whole paper shows of the term's part in it, such as that the title names it.
  Clues part_in_paper;
  std::vector<Word> name;
  std::uint64_t kind;
  bool is_disease;
  bool is_tagged;

 private:
  using Parts = std::uint32_t;

  void find_parts(const std::string& spelling);
  void find_initials(const std::vector<Word>& parts);
  void find_arm_names();
  void describe_part();
  [[nodiscard]] bool comes_before_group(std::size_t word) const;
  [[nodiscard]] Parts parts_in(WordRange range) const;
  [[nodiscard]] float share_of(Parts parts) const;

  const Passage* passage_;
  std::vector<float> weights_;
  /// The parts that are more than a filler such as "group" or "levels".
  Parts telling_ = 0;
  /// These two have an entry for each word of the passage.
  std::vector<Parts> parts_;
  std::vector<float> strengths_;
  float best_share_ = 0;
  bool is_named_ = false;
  bool has_arm_ = false;
  bool names_a_group_ = false;
};

/// Whether the paper is a trial whose title names both terms.
bool is_trial_of(const Passage& passage, const TermPlaces& a, const TermPlaces& b);

}  // namespace forelink
