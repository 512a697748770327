#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// The tables of data/kinds and data/generic, which give a label to a name, a word, an ending or a branch of
// MeSH. Each lookup returns an empty label if nothing fits.

namespace forelink {

/// A name, taken apart for the tables.
struct NameWords {
  explicit NameWords(std::string_view name);

  /// The words, in lower case.
  std::vector<std::string> words;
  /// The `plain_form` of each word.
  std::vector<std::string> forms;
  /// The index of the noun that says what the thing is: the last word before any comma or preposition that
  /// is not a number or a letter. It is "dementia" in "Dementia, Vascular" and in "dementia with Lewy
  /// bodies".
  std::size_t head = 0;
};

/// A hash of the words that does not depend on their order.
std::uint64_t unordered_key(std::span<const std::string> forms);

/// Matches whole names, or single words, whatever their case, punctuation, plurals and order of words.
class NameRules {
 public:
  explicit NameRules(std::string_view file);
  [[nodiscard]] std::string_view label(std::span<const std::string> forms) const;
  [[nodiscard]] std::string_view word_label(const std::string& form) const { return label({&form, 1}); }

 private:
  std::unordered_map<std::uint64_t, std::string> labels_;
};

/// Matches the beginning or the end of a text. The longest entry that fits wins.
class AffixRules {
 public:
  explicit AffixRules(std::string_view file);
  /// At least two letters must come before the ending, unless `may_be_whole`.
  [[nodiscard]] std::string_view ending_label(std::string_view word, bool may_be_whole = false) const;
  [[nodiscard]] std::string_view branch_label(std::string_view tree_number) const;

 private:
  std::unordered_map<std::uint64_t, std::string> labels_;
};

}  // namespace forelink
