#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace forelink {

/// The form in which the tagger compares a word: in lower case, singular and American, without accents, and
/// with Greek letters spelled out. It need not be a word itself.
std::string plain_form(std::string_view word);

/// What English does with a word, whatever a vocabulary says.
enum class WordClass : std::uint8_t {
  kOther,
  /// "of", "which": no name begins or ends with one.
  kFunction,
  /// "will", "lead", "role": the name of a term that papers mostly use in another sense, or in passing.
  kEveryday,
  /// "significant", "increase": part of any paper's prose, and of no mined phrase.
  kProse,
};

/// Of a `plain_form`.
WordClass word_class(const std::string& form);

/// Whether capitals such as "CI" or "III" are mostly statistics or numerals.
bool is_everyday_acronym(std::string_view name);

/// Idioms that hold a term's name, such as "on the other hand", separated by "|".
extern const std::string_view kIdioms;

}  // namespace forelink
