#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terms/tagging/tokens.h"
#include "terms/term.h"

namespace forelink {

// Which spellings are ambiguous, and which words tell their senses apart. The knowledge is in data/senses.

/// A set of words, each given by the hash of its token.
class WordSet {
 public:
  explicit WordSet(std::span<const std::uint64_t> hashes = {});
  [[nodiscard]] bool has(std::uint64_t hash) const { return places_[place_of(hash)] != 0; }

 private:
  [[nodiscard]] std::size_t place_of(std::uint64_t hash) const {
    auto place = ((hash * kHashPowers[1]) >> 40U) & (places_.size() - 1);
    while (places_[place] != 0 && places_[place] != hash) place = (place + 1) & (places_.size() - 1);
    return place;
  }
  std::vector<std::uint64_t> places_;
};

/// The words of these groups of data/senses/cues.tsv, whose names are joined by "|".
WordSet cue_words(std::string_view groups);

/// What a text is about when it uses a word as a term: illness for "shock", medication for "Soma".
struct SenseTopic {
  std::string name;
  /// The kinds of term whose spellings the topic's words can be.
  std::vector<std::string> kinds;
  /// The kinds of term that such a text also mentions.
  std::vector<std::string> companion_kinds;
  WordSet cues;
  /// Words of the fields in which the same spellings mean something else.
  WordSet foreign_words;
};

/// The sense in which an ambiguous spelling names its term.
struct Sense {
  const SenseTopic* topic = nullptr;
  WordSet signs_for;
  WordSet signs_against;
  /// How seldom the spelling means the term, from 0 for nearly always to 7: in lower case, with a capital
  /// that may only open a sentence or a word of a title, and with capitals that mark a name.
  int doubt_in_lower_case = 0;
  int doubt_with_opening_capital = 0;
  int doubt_as_name = 0;
  /// An adjective such as "cholinergic" names its term only in the plural, or before one of `signs_for`.
  bool is_adjective = false;
};

using SenseId = std::uint16_t;
inline constexpr SenseId kUnambiguous = 0;

const Sense& sense_by_id(SenseId id);

/// One of the ways in which a dictionary spells a term.
struct TermSpelling {
  std::string_view text;
  std::span<const Token> tokens;
  bool is_name = false;
  bool is_acronym = false;
  /// Whether the term is known to be biomedical, even if it has no kind. In another field the keyword
  /// "fatigue" may well mean that of metals.
  bool is_biomedical = false;
};

/// Returns the sense that a mention of the spelling must be shown to have, or `kUnambiguous`.
SenseId sense_of(const Term& term, const TermSpelling& spelling);

/// Whether data/senses/words.tsv lists the word, for any topic.
bool has_other_senses(std::string_view word);

/// Whether the term has one of the kinds. Anything with a pharmacological class counts as a drug here.
bool is_of_any_kind(const Term& term, std::span<const std::string> kinds);

/// Whether the term is from a list of genes, whose spellings are symbols and aliases. A MeSH protein is not.
bool has_gene_symbols(const Term& term);

}  // namespace forelink
