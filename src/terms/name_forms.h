#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "terms/tagging/tokens.h"

namespace forelink {

/// A hash that the ways of writing one name share. A name that must not be compared has zero.
using Signature = std::uint64_t;

/// Reduces names to what tells them apart. Each thread needs its own.
class NameForms {
 public:
  NameForms();

  /// Case, hyphens, plurals and the spelling of Greek letters do not count. Nor does the order of the words
  /// in a name with one Greek letter, so "β-amyloid" is "amyloid beta". A name with a sign, such as "CD4+",
  /// has no signature.
  Signature signature(std::string_view name);
  /// The hashes of a name's words and numbers, sorted and without function words.
  std::vector<std::uint64_t> words(std::string_view name);
  /// Whether the name is a Greek letter, or one word and a Greek letter: "tau", "Amyloid beta".
  bool is_named_by_greek_letter(std::string_view name);
  Tokenizer& tokenizer() { return tokenizer_; }

 private:
  [[nodiscard]] bool is_greek(const Token& token) const;
  [[nodiscard]] bool has_free_order(std::span<const Token> tokens) const;

  Tokenizer tokenizer_;
  std::vector<std::uint64_t> greek_hashes_;
};

/// Whether the word spells a Greek letter, in any case: "tau", "Beta".
bool spells_greek_letter(std::string_view word);

/// Whether a word is written as abbreviations and gene symbols are: "APP", "apoE", "Trem2", "Aβ", "Abeta".
bool looks_like_symbol(std::string_view word);

/// Returns "tau" for "tau Proteins", and likewise for a last word "peptide" or "gene". Any other name gives
/// an empty view.
std::string_view without_head_noun(std::string_view name);

/// Returns "hexokinase" for "hexokinase 2", and likewise without a last "A", "II" or "type 1". Any other name
/// gives an empty view.
std::string_view without_member_number(std::string_view name);

}  // namespace forelink
